import pytest

from extraction.pages.page import Page
from extraction.specs.apply import apply_spec, select
from extraction.specs.format import FORMAT, Field, Path, Rows, Spec
from extraction.values.types import Kind, ValueType


def texts(markup, xpath, **options):
    page = Page(markup, "https://shop.test/goods/")
    return [found.text for found in select(Path(xpath, **options), page.root, page)]


@pytest.mark.parametrize(
    ("markup", "xpath", "options", "wanted"),
    [
        ("<p>1\xa0200 <script>x</script><b>₽</b></p>", "//p", {}, ["1 200 ₽"]),
        ("<p>1\xa0200 <script>x</script><b>₽</b></p><p>2</p>", "normalize-space(//p)", {}, ["1 200 ₽"]),
        ("<p>5 <style>p {}</style>кг</p>", "string(normalize-space(//p))", {}, ["5 кг"]),
        ("<p>5<script>f(7)</script></p><b>кг</b>", "concat(string(//p), ' ', //b)", {}, ["5 кг"]),
        ("<p>Вес: <style>p {}</style>5<noscript><i>0</i>0</noscript></p>", "substring-after(//p, ':')", {}, ["5"]),
        ("<p>5<script>0</script></p>", "//p * 2", {}, ["10"]),
        ("<p><script>price = 7</script></p>", "substring-after(//p/script, '=')", {}, ["7"]),
        ("<p>a:b</p>", "string(substring-after(//p, ':'))", {}, ["b"]),
        ("<p>5<sup>[1]</sup></p>", "//p", {"without": (".//sup",)}, ["5"]),
        ("<p><b>Вес:</b> 2 кг</p>", "//p/text()", {}, ["2 кг"]),
        ("<p>Навес: да<br>BEC: 2 <i>кг</i><br>Цвет: синий</p>", "//p", {"after": "Вес:"}, ["2 кг"]),
        ("<p>Вес:<br>2 кг</p>", "//p", {"after": "Вес:"}, ["2 кг"]),
        ("<p>Вес упаковки: 3 кг</p>", "//p", {"after": "Вес:"}, []),
        ("<p>Фильм (1987), драма</p>", "//p", {"after": "(", "before": ")"}, ["1987"]),
        ("<p>a, b, c</p>", "//p", {"separator": ","}, ["a", "b", "c"]),
        ("<p>a<br>b<br>c</p>", "//p", {"separator": "\n", "piece": -1}, ["c"]),
        ("<p>a, b</p>", "//p", {"separator": ",", "piece": 3}, []),
        ("<a href='../x?y=1'>a</a>", "//a/@href", {}, ["https://shop.test/x?y=1"]),
        ("<img src='data:,' srcset='a.jpg 1x, b.jpg 2x'>", "//img/@src", {}, ["https://shop.test/goods/a.jpg"]),
        ("<img src='wait.gif' data-src='/a.jpg'>", "//img/@src", {}, ["https://shop.test/a.jpg"]),
        ("<p>a</p><p>b</p>", "count(//p)", {}, ["2"]),
        ("<p>a:b</p>", "substring-after(//p, ':')", {}, ["b"]),
    ],
)
def test_a_path_gives_visible_texts(markup, xpath, options, wanted):
    assert texts(markup, xpath, **options) == wanted


@pytest.mark.parametrize("body", ["<tr><td>a</td></tr>", "<tbody><tr><td>a</td></tr></tbody>"])
@pytest.mark.parametrize("table", ["/html/body/table", "//table[1]", '//*[@id="t"]'])
@pytest.mark.parametrize("section", ["", "/tbody"])
def test_a_pasted_path_works_with_or_without_tbody(body, table, section):
    assert texts(f"<table id='t'>{body}</table>", f"{table}{section}/tr[1]/td") == ["a"]


def test_the_first_path_that_finds_something_wins_and_the_value_is_typed():
    field = Field("n", (Path("//i"), Path("//b"), Path("//p")), type=ValueType(Kind.INTEGER))
    [row] = apply_spec(Spec(FORMAT, (field, Field("none"))), Page("<i> </i><p>1</p><b>2</b><b>3</b>"))
    assert (row["n"].texts, row["n"].value, row["n"].elements[0].tag) == (["2"], 2, "b")
    assert (row["none"].texts, row["none"].value) == ([], None)


def test_a_page_with_nothing_on_it_gives_no_rows():
    assert apply_spec(Spec(FORMAT, (Field("n", (Path("//b"),)),)), Page("<p>404</p>")) == []


def test_a_short_record_does_not_borrow_from_the_next_and_page_fields_go_onto_each_row():
    fields = (
        Field("day", (Path("//h1"),)),
        Field("name", (Path("."),), in_row=True),
        Field("price", (Path("following-sibling::dd[1]"),), in_row=True),
    )
    rows = apply_spec(Spec(FORMAT, fields, Rows("//dt", span=2)), Page("<h1>пн</h1><dl><dt>a<dt>b<dd>5<dt></dl>"))
    assert [[cell.texts for cell in row.values()] for row in rows] == [[["пн"], ["a"], []], [["пн"], ["b"], ["5"]]]


@pytest.mark.parametrize(
    ("markup", "text", "value"),
    [
        ("129<sup>90</sup> ₽", "129⁹⁰ ₽", "129.90"),
        ("<b>1 299</b> <span class='price__kop'>90</span> ₽", "1 299 ⁹⁰ ₽", "1299.90"),
        ("129,<sup>90</sup> ₽", "129,90 ₽", "129.90"),
        ("<s>150</s> <b>120</b> ₽", "120 ₽", "120"),
        ("<span class=price-old>1500</span><b>990</b>", "990", "990"),
        ("<s>150 ₽</s>", "150 ₽", "150"),
        ("<i>12</i><b>990</b> ₽", "12 990 ₽", "12990"),
        ("<i>1</i><i>2</i><i>50</i>", "1250", "1250"),
        ("<b>4,8</b><a>120</a>", "4,8 120", "None"),
        ("<i style='display: none'>0466</i>466 609", "466 609", "466609"),
        ("750,2<sup>1)</sup>", "750,2", "750.2"),
        ("1998<sup>3</sup>", "1998³", "None"),
    ],
)
def test_numbers_that_only_markup_keeps_apart_are_not_read_as_one(markup, text, value):
    [row] = apply_spec(Spec(FORMAT, (Field("x", (Path("//p"),), type=ValueType(Kind.MONEY)),)), Page(f"<p>{markup}"))
    assert (row["x"].texts, str(row["x"].value)) == ([text], value)
