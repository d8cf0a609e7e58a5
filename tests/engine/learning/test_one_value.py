import gc
import weakref
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.learning.learn import learn
from extraction.learning.locate import example_from_texts
from extraction.learning.marks import Example, Mark, Marking
from extraction.messages import GidError
from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.specs.apply import apply_spec
from extraction.specs.files import dump_spec
from extraction.values.types import Kind

LAYOUTS = {
    "table": ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    "terms": ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    "bare text": ("<p>{}</p>", "<b>{}:</b> {}<br>"),
    "one text": ("<ul>{}</ul>", "<li>{}: {}</li>"),
    "blocks": ("<div>{}</div>", "<div><div><span>{}</span></div><div><i>{}</i></div></div>"),
}


def card(layout, **pairs):
    frame, row = LAYOUTS[layout]
    return Page("<h1>Лампа</h1>" + frame.format("".join(row.format(*pair) for pair in pairs.items())))


def taught(page, others=(), **fields):
    return learn([example_from_texts(page, fields)], others)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_page_is_enough_to_follow_a_label_and_to_leave_a_missing_row_blank(layout, read):
    learned = taught(card(layout, Цвет="белый", Вес="2 кг", Нагрузка="9 кг"), mass=["2 кг"])
    assert read(learned, card(layout, Серия="А", Цвет="синий", Вес="3 кг")) == [{"mass": ["3 кг"]}]
    assert read(learned, card(layout, Цвет="синий", Нагрузка="7 кг")) == []


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("spelling", ["ВЕС", "вес", "Bec"])
def test_a_label_is_matched_despite_case_and_latin_letters(layout, spelling, read):
    learned = taught(card(layout, Цвет="белый", Вес="2 кг"), mass=["2 кг"])
    assert read(learned, card(layout, **{spelling: "3 кг"}, Цвет="синий")) == [{"mass": ["3 кг"]}]


def test_a_label_is_matched_with_or_without_its_colon(read):
    learned = taught(card("table", Цвет="белый", Вес="2 кг"), mass=["2 кг"])
    assert read(learned, card("table", **{"Вес:": "3 кг"})) == [{"mass": ["3 кг"]}]


def test_a_rare_row_is_not_traded_for_the_row_that_most_pages_have_in_its_place(read):
    others = [card("blocks", Нагрузка=f"{n} кг", Цвет="синий") for n in range(3, 9)]
    learned = taught(card("blocks", Вес="2 кг", Нагрузка="9 кг", Цвет="белый"), others, mass=["2 кг"])
    assert read(learned, others[0]) == []


def test_the_first_day_of_a_forecast_is_not_tied_to_its_weekday(click, read):
    days = ["Пн", "Вт", "Ср", "Чт"]
    pages = [card("blocks", **{day: f"+{n}{at}" for at, day in enumerate(days[n:] + days[:n])}) for n in range(4)]
    learned = learn([Example(pages[0], {"today": click(pages[0], "//i")})], pages[1:])
    assert read(learned, pages[2]) == [{"today": ["+20"]}]


def test_generated_class_names_are_not_trusted(click, read):
    def page(build, price):
        return Page(f'<p class="css-{build}">Лампа</p><p class="sc-{build} card_price__{build}">{price}</p>')

    first = page("3xK9a", "120 ₽")
    learned = learn([Example(first, {"price": click(first, "//p[2]")})], [page("3xK9a", "95 ₽")])
    assert b"3xK9a" not in dump_spec(learned.spec)
    assert read(learned, page("Zq71b", "70 ₽")) == [{"price": ["70 ₽"]}]
    assert learned.spec.fields[0].type.kind == Kind.MONEY


def test_an_optional_value_with_no_label_does_not_become_its_neighbour(click, read):
    def page(price, old=""):
        return Page("<div>" + (old and f'<span class="was">{old}</span>') + f'<span class="now">{price}</span></div>')

    first, others = page("90 ₽", "120 ₽"), [page("50 ₽"), page("61 ₽"), page("10 ₽", "15 ₽"), page("77 ₽")]
    learned = learn([Example(first, {"old": click(first, "//span[1]")})], others)
    assert [read(learned, it) for it in others[1:3]] == [[], [{"old": ["15 ₽"]}]]


def test_saying_that_a_page_has_no_value_corrects_the_path(click, read):
    first = Page('<p class="price sale">90 ₽</p>')
    second = Page('<p class="price">50 ₽</p>')
    learned = learn([Example(first, {"sale": click(first, "//p")}), Example(second, {"sale": Marking()})], [])
    assert (read(learned, first), read(learned, second), learned.problems) == ([{"sale": ["90 ₽"]}], [], {})


def test_a_mark_on_a_second_layout_adds_a_path(click, read):
    old, new = '<div id="buy"><b>{}</b></div>', '<section class="offer"><em>{}</em></section>'
    first, second = Page(old.format("1 ₽")), Page(new.format("2 ₽"))
    learned = learn([Example(first, {"p": click(first, "//b")}), Example(second, {"p": click(second, "//em")})], [])
    assert [read(learned, Page(it.format("5 ₽"))) for it in (old, new)] == [[{"p": ["5 ₽"]}]] * 2


@pytest.mark.parametrize(
    ("template", "marked", "other"),
    [
        ("<p>Вес: {}</p>", "8,3 кг", "11 кг"),
        ("<p>Издательство «Луч» / {} / твёрдая</p>", "2008", "1999"),
        ("<p>Фильм ({}), драма</p>", "1987", "2020"),
        ("<p>{} отзывов</p>", "125", "7"),
        ("<p>Луч<br>{}<br>Москва</p>", "5 мая", "17 июня"),
    ],
)
def test_dragging_over_a_part_of_a_text_learns_that_part(template, marked, other, click, read):
    page = Page(template.format(marked))
    learned = learn([Example(page, {"part": click(page, "//p", text=marked)})], [])
    assert read(learned, Page(template.format(other))) == [{"part": [other]}]


def test_a_value_split_over_elements_is_read_whole(read):
    template = "<p><b>Цена:</b> <span>{}</span>,<sup>{}</sup> ₽<br><b>Код:</b> 77</p>"
    learned = taught(Page(template.format(12, 50)), price=["12,50 ₽"])
    assert read(learned, Page(template.format(7, 99))) == [{"price": ["7,99 ₽"]}]


def test_what_the_browser_hid_is_left_out_on_a_saved_file_too(click, read):
    template = '<p class="t"><span class="unit c">{}</span><span class="unit f" {}>{}</span></p>'
    page = Page(template.format("+8", "data-gid-hidden", 46))
    learned = learn([Example(page, {"t": click(page, "//p")})], [])
    assert b"data-gid" not in dump_spec(learned.spec)
    assert read(learned, Page(template.format("−3", "", 27))) == [{"t": ["−3"]}]


def test_what_is_hidden_only_on_unmarked_pages_is_left_out(click, read):
    page, other = Page('<p id="p">5 ₽</p>'), Page('<p id="p">7 ₽<i class="tip" data-gid-hidden>с картой</i></p>')
    learned = learn([Example(page, {"p": click(page, "//p")})], [other])
    assert read(learned, other) == [{"p": ["7 ₽"]}]


def test_links_images_and_titles_are_learned_from_attributes(click, read):
    template = (
        '<a class="more" href="/{0}">ещё</a><img class="photo" src="/blank.gif" data-src="{0}.jpg"><i title="{0}"></i>'
    )
    page, other = (Page(template.format(word), "https://shop.test/goods/") for word in ("sun", "rain"))
    markings = {
        "link": click(page, "//a", attribute="href"),
        "photo": click(page, "//img", attribute="src"),
        "sky": click(page, "//i", attribute="title"),
    }
    assert read(learn([Example(page, markings)], []), other) == [
        {"link": ["https://shop.test/rain"], "photo": ["https://shop.test/goods/rain.jpg"], "sky": ["rain"]}
    ]


def test_two_fields_with_one_text_get_different_places(read):
    template = '<div class="now">{}</div><div class="feel">По ощущению <b>{}</b></div>'
    learned = taught(Page(template.format("+8", "+8")), температура=["+8"], ощущение=["+8"])
    assert read(learned, Page(template.format("+3", "−1"))) == [{"температура": ["+3"], "ощущение": ["−1"]}]


def test_a_value_that_is_also_in_the_menu_is_taken_from_where_it_varies(read):
    template = '<div><a id="a">Луч</a><a>Заря</a></div><div><span>{}</span></div>'
    others = [Page(template.format(brand)) for brand in ("Заря", "Вега", "Орион")]
    assert read(taught(Page(template.format("Луч")), others, brand=["Луч"]), others[1]) == [{"brand": ["Вега"]}]


def test_a_value_that_is_not_on_the_page_is_reported_and_the_others_are_learned(read):
    page = card("table", Вес="2 кг")
    learned = taught(page, mass=["2 кг"], colour=["лиловый"])
    assert "лиловый" in str(learned.problems.pop("colour"))
    assert (learned.problems, read(learned, page)) == ({}, [{"mass": ["2 кг"], "colour": []}])


def test_marks_that_contradict_each_other_are_reported(click):
    first, second = Page("<p>a</p>"), Page("<p>a</p>")
    learned = learn([Example(first, {"x": click(first, "//p[1]")}), Example(second, {"x": Marking()})], [])
    assert "No one rule" in str(learned.problems["x"])


def test_a_mark_outside_the_page_is_refused():
    with pytest.raises(GidError, match="outside"):
        learn([Example(Page("<p>a</p>"), {"x": Marking((Mark(99),))})], [])


def test_remembered_results_do_not_keep_pages_alive(click):
    page = card("table", Вес="2 кг")
    learn([Example(page, {"mass": click(page, "//td[2]")})], [])
    watch = weakref.ref(page)
    del page
    gc.collect()
    assert watch() is None


_TEXTS = st.text("ab Вс1'\":|/[]$\xa0", max_size=6)
_NODES = st.recursive(
    _TEXTS,
    lambda inner: st.builds(
        lambda tag, kind, parts: f'<{tag} class="{escape(kind)}">{"".join(parts)}</{tag}>',
        st.sampled_from(["div", "span", "b", "li", "o:p"]),
        _TEXTS,
        st.lists(inner, max_size=4),
    ),
    max_leaves=20,
)


@given(_NODES, _NODES, st.integers(0, 50))
def test_any_clicked_text_comes_back_from_its_own_page(markup, other, place):
    page = Page(f"<div>{markup}</div><p>end</p>")
    shown = [element for element in page.root.find("body").iterdescendants() if visible_text(element)]
    element = shown[place % len(shown)]
    learned = learn([Example(page, {"x": Marking((Mark(page.node_ids[element]),))})], [Page(other)])
    assert [row["x"].texts for row in apply_spec(learned.spec, page)] == [[visible_text(element)]]


def values(marked, fields, markup):
    spec = learn([example_from_texts(Page(marked), fields)], []).spec
    return [[cell.value for cell in row.values()] for row in apply_spec(spec, Page(markup))]


@pytest.mark.parametrize("row", ["<li>{}: {}</li>", "{}: {}<br>", "<li>{} — {}</li>", "{}: {}, "])
def test_the_end_of_a_longer_label_is_not_the_label(row):
    def page(*pairs):
        return f"<div>{''.join(row.format(*pair) for pair in pairs)}</div>"

    marked = page(("Цвет", "синий"), ("Вес", "2 кг"), ("Марка", "Луч"))
    assert values(marked, {"вес": ["2 кг"]}, page(("Максимальный вес", "50 кг"), ("Вес", "4 кг"))) == [[4]]


def test_a_label_with_no_value_does_not_borrow_the_next_line():
    page = "<p>Вес: 2 кг<br>Цвет: {}<br>Страна: Перу"
    assert values(page.format("синий"), {"цвет": ["синий"]}, page.format("")) == []


def test_an_old_price_and_a_new_one_never_stand_in_for_each_other():
    plain = "<p><span class=price>300 ₽</span>"
    sale = "<p><span class=price style='text-decoration: line-through'>990 ₽</span><span class=price>790 ₽</span>"
    assert values(plain, {"цена": ["300 ₽"]}, sale) == [[790]]
    assert values(sale, {"старая": ["990 ₽"]}, plain) == []


def test_bare_facts_are_told_apart_by_what_they_count():
    fields = {"площадь": ["54 м²"], "этаж": ["5 этаж"]}
    marked = "<ul><li>2 комнаты<li>54 м²<li>5 этаж<li>2010 г.</ul>"
    assert values(marked, fields, "<ul><li>28 м²<li>3 этаж<li>2020 г.</ul>") == [[28, 3]]
    assert values(marked, fields, "<ul><li>1 комната<li>44 м²<li>1975 г.</ul>") == [[44, None]]


def test_a_label_that_comes_twice_is_told_apart_by_its_section():
    def page(*sections):
        return "".join(f"<h3>{name}</h3><table><tr><th>Вес<td>{weight} кг</table>" for name, weight in sections)

    marked, fields = page(("Габариты", 10), ("Упаковка", 12)), {"вес": ["10 кг"], "брутто": ["12 кг"]}
    assert values(marked, fields, page(("Упаковка", 8))) == [[None, 8]]


def test_counters_are_told_apart_by_their_icons():
    def page(**counts):
        return f"<p class=stats>{''.join(f'<span><i class={icon}></i>{n}</span>' for icon, n in counts.items())}"

    assert values(page(like=3, eye=120, chat=7), {"просмотры": ["120"]}, page(eye=44, chat=2)) == [[44]]


def learned_from(pages, **fields):
    return learn([example_from_texts(pages[0], fields)], pages[1:])


def test_the_end_of_a_menu_is_not_the_label_of_the_main_heading(read):
    def page(title, section, term):
        menu = f"<dl><dt>Раздел</dt><dt>{section}:</dt></dl>"
        return Page(f"{menu}<main><h1>{title}</h1><p><a href=/w>{term}</a> растёт в лесах на севере страны.</p></main>")

    pages = [page("Ель", "Хвойные", "Ель"), page("Виды дуба", "Крупные", "Дуб"), page("Про иву", "Речные", "Ива")]
    assert read(learned_from(pages, name=["Ель"]), pages[1]) == [{"name": ["Виды дуба"]}]


def test_an_attribute_that_spells_the_value_is_not_held_on_to(read):
    def page(author):
        return Page(f"<h1>Заметка</h1><p><a title='Все записи: {author}' href=/u>{author}</a> <a href=/c>Ответить</a>")

    assert read(learned_from([page("Анна Ким")], author=["Анна Ким"]), page("Олег Цой")) == [{"author": ["Олег Цой"]}]


def test_a_short_list_with_a_blank_member_is_not_learned_place_by_place(read):
    def page(*sizes):
        members = "".join(f"<li><span>{size}</span></li>" for size in sizes)
        return Page(f"<ul class=sizes>{members}<li class=blank><span>-</span></li></ul>")

    pages = [page("30 мл", "50 мл", "90 мл"), page("5 мл", "10 мл", "20 мл", "40 мл"), page("15 мл")]
    learned = learned_from(pages, size=["30 мл", "50 мл", "90 мл"])
    assert read(learned, pages[1]) == [{"size": ["5 мл", "10 мл", "20 мл", "40 мл"]}]


def test_a_price_in_words_is_not_passed_over_for_the_price_of_an_extra(read):
    def offer(price):
        box = f"<div class=offer><div class=buy><div class=bar><p class=price>{price}</p></div></div></div>"
        return f"<div class=paid>{box}</div>" if price[0].isdigit() else box

    def page(*prices):
        return Page(f"<h1>Курс</h1><div>{''.join(map(offer, prices))}</div>")

    pages = [page("900 ₽", "50 ₽"), page("Бесплатно", "70 ₽"), page("Бесплатно"), page("400 ₽")]
    assert read(learned_from(pages, price=["900 ₽"]), pages[1]) == [{"price": ["Бесплатно"]}]
