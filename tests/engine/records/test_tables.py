import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.records.tables import table_around
from extraction.specs.format import Rows
from extraction.specs.rows import find_records

RATES = "<table><tr><th>Код<th>Валюта<th>Курс<tr><td>036<td>Доллар<td>55,1<tr><td>978<td>Евро<td>91,2</table>"


def read(markup, rows=None):
    records = find_records(rows or Rows("//table", "table"), Page(markup).root)
    return [{header: visible_text(cell) for header, cell in record.cells.items()} for record in records]


def clicked(markup, text):
    return table_around(Page(markup).root.xpath("//*[text()=$text]", text=text)[0])


def test_a_click_in_a_cell_gives_the_rule_and_the_header():
    rows, column = clicked(RATES, "91,2")
    assert column == "Курс"
    assert read(RATES, rows)[1] == {"Код": "978", "Валюта": "Евро", "Курс": "91,2"}


def test_an_inserted_column_and_another_table_change_nothing():
    changed = (
        "<table><tr><th>Офис<th>Часы<tr><td>Центр<td>9</table>"
        "<table><tr><th>Код<th>Единиц<th>Валюта<th>КУPС :<tr><td>036<td>10<td>Доллар<td>56,0</table>"
    )
    [record] = find_records(clicked(RATES, "91,2").rows, Page(changed).root)
    assert visible_text(record.cell("Курс")) == "56,0"
    assert record.cell("Объём") is None


def test_a_date_in_a_header_may_change_but_two_dates_are_not_confused():
    one, two = (
        find_records(Rows("//table", "table"), Page(f"<table><tr><th>Код{head}<tr><td>A<td>1<td>2</table>").root)[0]
        for head in ("<th>Курс на 05.01.2027", "<th>Курс на 05.01.2027<th>Курс на 06.01.2027")
    )
    assert visible_text(one.cell("Курс на 04.01.2027")) == "1"
    assert two.cell("Курс на 04.01.2027") is None


@pytest.mark.parametrize("cell", ["th", "td"])
def test_several_header_rows_are_joined_and_spans_expanded(cell):
    markup = f"""<table><tr><{cell} rowspan=2>Банк<{cell} colspan=2>USD<tr><{cell}>Покупка<{cell}>Продажа
        <tr><td rowspan=2>Альфа<td>90<td>92<tr><td colspan=2>91</table>"""
    assert read(markup) == [
        {"Банк": "Альфа", "USD Покупка": "90", "USD Продажа": "92"},
        {"Банк": "Альфа", "USD Покупка": "91", "USD Продажа": "91"},
    ]
    page = Page(markup)
    assert [it.elements for it in find_records(Rows("//table", "table"), page.root)] == [
        [row] for row in page.root.xpath("//tr")[2:]
    ]


def test_equal_and_empty_headers_get_names_of_their_own():
    assert list(read("<table><tr><th><th>Цена<th>Цена<tr><td>1<td>2<td>3</table>")[0]) == ["#1", "Цена", "Цена (2)"]


def test_titles_repeated_headers_and_totals_are_no_rows():
    markup = """<table><tr><td colspan=2>Остатки<tr><td>Товар<td>Штук<tr><td colspan=100>Чай<tr><td>Улун<td>3
        <tr><td>Товар<td>Штук<tr><td colspan=2>Кофе<tr><td>Total Blend<td>4<tr><td>Итого:<td>7
        <tfoot><tr><td>Со склада<td>7</table>"""
    assert read(markup) == [
        {"Товар": "Улун", "Штук": "3", "§": "Чай"},
        {"Товар": "Total Blend", "Штук": "4", "§": "Кофе"},
    ]


@pytest.mark.parametrize("label", ["th", "td"])
def test_a_sideways_table_gives_a_record_for_each_column(label):
    markup = f"""<table><tr><th>День<th>Пн<th>Вт<th>Ср<tr><{label}>Температура<td>−3 °C<td>+5 °C<td>0 °C
        <tr><{label}>Небо<td>ясно<td>снег<td>ясно<tr><{label}>Влажность<td>80%<td>75%<td>60%</table>"""
    rows, column = clicked(markup, "75%")
    assert (rows.layout, column) == ("sideways", "Влажность")
    assert read(markup, rows)[1] == {"День": "Вт", "Температура": "+5 °C", "Небо": "снег", "Влажность": "75%"}


def test_row_headers_do_not_turn_an_upright_table():
    markup = "<table><tr><th>Код<th>Единиц<th>Курс<tr><th>USD<td>1<td>90,5<tr><th>JPY<td>100<td>61,2</table>"
    assert clicked(markup, "61,2").rows.layout == "table"


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><th>Вес<td>2 кг<tr><th>Цвет<td>белый</table>",
        "<table><tr><td>Бренд<td>Заря<tr><td>Вес<td>2 кг<tr><td>Гарантия<td>12 мес.<tr><td>Серия<td>белый</table>",
        "<table><tr><td>Бренд<td>белый<tr><td>Вес<td>2 кг<tr><td>Гарантия<td>12 мес.</table>",
        "<table><tr><th>Параметр<th>Значение<tr><td>Вес<td>2 кг<tr><td>Цвет<td>белый</table>",
        "<table><tr><td>Вес:<td>2 кг<td>Цвет:<td>белый<tr><td>Длина:<td>3 м<td>Страна:<td>Чили</table>",
        "<table><tr><td>Меню<td><table><tr><td>Текст</table><tr><td>Подвал<td>белый</table>",
    ],
)
def test_tables_of_labels_and_layout_tables_are_not_data(markup):
    assert clicked(markup, "белый") is None


def test_a_header_cell_is_in_no_row():
    assert clicked(RATES, "Курс") is None


def test_of_two_tables_with_equal_headers_the_marked_up_one_is_taken():
    markup = f"<div id=today>{RATES}</div><div id=past>{RATES.replace('91,2', '90,0')}</div>"
    assert [row["Курс"] for row in read(markup, clicked(markup, "90,0").rows)] == ["55,1", "90,0"]


@given(st.lists(st.lists(st.tuples(*[st.sampled_from(["0", "1", "2", "-1", "x", "9" * 30])] * 2), max_size=4)))
def test_any_spans_give_a_grid_no_larger_than_the_markup_warrants(rows):
    cells = ("".join(f"<td colspan={across} rowspan={down}>v" for across, down in row) for row in rows)
    found = read(f"<table><tr><th>A<th>B{''.join(f'<tr>{row}' for row in cells)}</table>")
    assert len(found) <= len(rows)
    assert all(set(row) <= {"A", "B", "§"} for row in found)


def test_a_record_of_several_siblings_stops_at_the_next_one_and_leaves_the_pager():
    page = Page("<div><h3>A</h3><p>a</p><h3>B</h3><h3>C</h3><nav>1 2</nav></div>")
    assert [record.text for record in find_records(Rows("//h3", span=2), page.root)] == ["A a", "B", "C"]


def test_years_are_headers_and_the_line_that_numbers_the_columns_is_no_record():
    table = "<table><tr><td>Регион<td>2024<td>2025<tr><td>1<td>2<td>3<tr><td>Тула<td>5<td>6<tr><td>Омск<td>7<td>8"
    rows, column = clicked(table, "6")
    assert [row[column] for row in read(table, rows)] == ["6", "8"]
