import io
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.exports import Column, Table, export
from extraction.imports import listed_urls, read_table, read_urls
from extraction.imports.archive import member_names
from extraction.messages import GidError
from extraction.values.types import Kind, ValueType

MOMENT = datetime(2024, 3, 8, 18, 30, tzinfo=timezone(timedelta(hours=3)))
LONG = "Длинный текст про ёжика в тумане, " * 1200 + "конец"
COLUMNS = [
    Column("Код валюты"),
    Column("Курс", ValueType(Kind.DECIMAL)),
    Column("Штук", ValueType(Kind.INTEGER)),
    Column("День", ValueType(Kind.DATE)),
    Column("Время", ValueType(Kind.DATETIME)),
    Column("Есть", ValueType(Kind.BOOLEAN)),
    Column("Заметка"),
]
ROWS = [
    ("036", Decimal("1.234"), -5, date(2024, 2, 1), MOMENT, True, "=1+1"),
    ("840", Decimal("-91.500"), 1200, date(2024, 3, 4), MOMENT, False, LONG),
    ("978", None, None, None, None, None, 'две\nстроки; "и" −3'),
]
RATES = [("036", "Австралийский доллар", Decimal("1234.5")), ("840", "Доллар США", Decimal("-91.25"))]


def exported(key, columns=COLUMNS, rows=ROWS):
    file = io.BytesIO()
    ending = export(key, Table(columns, rows), file).ending
    return file.getvalue(), "facts" + ending


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("key", ["csv", "csv-excel", "xlsx", "dbf", "dbf-bundle-cp866", "dbf-bundle-utf8"])
def test_our_own_exports_come_back(key):
    table = read_table(*exported(key))
    assert [(it.name, it.type.kind) for it in table.columns] == [(it.name, it.type.kind) for it in COLUMNS]
    assert table.rows == ROWS


@pytest.mark.parametrize("key", ["dbf", "dbf-cp866", "dbf-utf8"])
def test_a_bare_dbf_comes_back_with_its_text_rejoined(key):
    rows = [(LONG[:700] + ".", Decimal("0.1")), ("036", None)]
    table = read_table(*exported(key, [Column("Описание"), Column("Вес")], rows))
    assert ([it.name for it in table.columns], table.rows) == (["OPISANIE", "VES"], rows)


@pytest.mark.parametrize("key", ["dbf", "dbf-cp866"])
def test_a_dbf_that_names_no_code_page_is_still_read(key):
    data, name = exported(key, [Column("a"), Column("b"), Column("c")], RATES)
    assert read_table(data[:29] + b"\0" + data[30:], name).rows == RATES


def test_a_wide_bundle_keeps_units_lists_and_the_order_of_columns():
    columns = [Column("Теги", ValueType(Kind.LIST))]
    columns += [Column(f"Цена {n}", ValueType(Kind.MONEY, "₽")) for n in range(140)]
    rows = [(tags, *(Decimal(n) / 8 for n in range(140))) for tags in (["а", "б"], ["в; г"])]
    assert read_table(*exported("dbf", columns, rows)) == Table(columns, rows)


@given(st.lists(st.text(st.characters(exclude_characters="₽"), min_size=1).map(lambda it: it * 40), max_size=3))
def test_any_text_comes_back_from_a_bundle(texts):
    rows = [(text,) for text in texts]
    assert read_table(*exported("dbf-bundle", [Column("Текст")], rows)).rows == rows


@pytest.mark.parametrize(
    "text",
    [
        "Код,Валюта,Курс\n036,Австралийский доллар,1234.5\n840,Доллар США,-91.25",
        "Курсы, за день\r\n\r\nКод;Валюта;Курс\r\n036;Австралийский доллар;1 234,5\r\n;;\r\n840;Доллар США;-91,25",
        "Дата:\t01.02.2024\nКод\tВалюта\tКурс\t\n036\tАвстралийский доллар\t1,234.5\t\n840\tДоллар США\t-91.25\t\n",
        "```csv\nКод,Валюта,Курс\n,,-\n036,Австралийский доллар,1234.5\n840,Доллар США,(91.25)\nИтого,,1143.25\n```",
        'sep=|\nКод|Валюта|Курс\n="036"|Австралийский доллар|1234.5\nКод|Валюта|Курс\n840 | Доллар США | -91.25\n',
        "| Код | Валюта | Курс |\n|:----|---|--:|\n|036|Австралийский доллар|1234.5|\n|840|Доллар США|-91.25|\n",
        "Код;Валюта;Курс\n036;Австралийский доллар;1234,5\n840;Доллар США;-91,25\n;;\nИсточник: банк;;\n* за день",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_table_reads_the_same_however_it_was_saved(text, encoding):
    table = read_table(text.encode(encoding), "a.csv")
    assert ([it.name for it in table.columns], table.rows) == (["Код", "Валюта", "Курс"], RATES)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "2,25"], [Decimal("1.5"), Decimal("2.25")]),
        (["а; б", "в; г"], ["а; б", "в; г"]),
        (["1", "2", "3", "4", "от 5", "штиль"], [1, 2, 3, 4, "от 5", "штиль"]),
        (["01.02.2024", "вчера"], [date(2024, 2, 1), "вчера"]),
        (["01/02/2024", "01/22/2024"], [date(2024, 1, 2), date(2024, 1, 22)]),
    ],
)
def test_a_cell_is_converted_only_when_nothing_is_lost(cells, values):
    assert read_table("\n".join(["name", *cells]).encode(), "a.txt").rows == [(value,) for value in values]


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"a,b\nx,01/02/2024", "a.csv", "“01/02/2024” in row 2 of “b”"),
        (b'a,b\nx,"1,234"', "a.csv", "“1,234” in row 2"),
        (b"a;b\n1.5;1,234", "a.csv", "“1,234” in row 2"),
        (b"a,b\nx,1\ny,2,5\nz,3", "a.csv", "Row 3 has more cells"),
        (b'a,b\nx,"open\ny,2', "a.csv", "Row 2 has a stray or unclosed"),
        (b"x,1\ny,2", "a.csv", "holds values, not names"),
        (b" \n", "a.csv", "empty"),
        (b"<!DOCTYPE html>\n<p>Sign in", "a.csv", "not a table"),
        (exported("json")[0], "a.txt", "not a table"),
        (exported("xml")[0], "a.txt", "not a table"),
        (b"\xd0\xcf\x11\xe0", "a.xls", "old or password-protected"),
        (b"PK\x03\x04 and no more", "a.xlsx", "damaged"),
        (b"not a table", "a.dbf", "damaged"),
        (exported("dbf", COLUMNS[:1], [["abc"]] * 9)[0][:-9], "a.dbf", "cut short"),
        (ZipFile(io.BytesIO(exported("dbf")[0])).read("facts.dbf"), "a.dbf", "Upload both"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_or_ambiguous_file_gets_a_message_with_the_cause(data, name, cause):
    with pytest.raises(GidError, match=cause):
        read_table(data, name)


def test_an_archive_is_measured_by_its_unpacked_size():
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("facts.dbf", bytes(2 * 2**20))
    with pytest.raises(GidError, match="larger than 1 MB"):
        member_names(packed.getvalue(), limit=2**20)


def test_a_workbook_may_have_a_cover_a_title_a_margin_and_padded_codes():
    book = openpyxl.Workbook()
    book.active.append(["Отчёт"])
    sheet = book.create_sheet("Курсы")
    for row in (
        ["Курсы валют"],
        [],
        [None, "Код", "Валюта", "Курс"],
        *([None, int(a), b, float(c)] for a, b, c in RATES),
    ):
        sheet.append(row)
    sheet["B4"].number_format = sheet["B5"].number_format = "000"
    assert read_table(saved(book), "a.xlsx").rows == RATES
    book.active.append(["a", "b"])
    book.active.append([1, 2])
    with pytest.raises(GidError, match="different tables"):
        read_table(saved(book), "a.xlsx")


@pytest.mark.parametrize(
    "text", ["a,b\nx,1\ny,2\nNote: z,", "a,b\nx,1\ny,2\n\nz,", "a,b\n\nx,1\n\ny,2\n\nThe name of a thing,"]
)
def test_a_last_row_with_one_value_is_still_a_fact(text):
    assert len(read_table(text.encode(), "a.csv").rows) == 3


def sheet_of(cells, number_format=""):
    book = openpyxl.Workbook()
    book.active.append(["name"])
    for cell in cells:
        book.active.append([cell])
        if number_format:
            book.active.cell(book.active.max_row, 1).number_format = number_format
    table = read_table(saved(book), "a.xlsx")
    return table.columns[0].type.kind, [value for (value,) in table.rows]


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["1 234,5", "−3"], Kind.DECIMAL, [Decimal("1234.5"), -3]),
        ([1.5, 2, "(91.25)", "7-"], Kind.DECIMAL, [Decimal("1.5"), 2, Decimal("-91.25"), -7]),
        (["31.12.2024", date(2025, 1, 1)], Kind.DATE, [date(2024, 12, 31), date(2025, 1, 1)]),
        (["12%", "0,5 %"], Kind.PERCENT, [12, Decimal("0.5")]),
        (["840", "978"], Kind.TEXT, ["840", "978"]),
        (["1,234", "01/02/2024"], Kind.TEXT, ["1,234", "01/02/2024"]),
        (["1,234"], Kind.TEXT, ["1,234"]),
    ],
)
def test_a_workbooks_text_is_typed_unless_it_is_a_code_or_in_doubt(cells, kind, values):
    assert sheet_of(cells) == (kind, values)


def test_text_in_our_own_workbook_stays_text():
    assert read_table(*exported("xlsx", [Column("Версия")], [["1.10"], ["2.5"]])).rows == [("1.10",), ("2.5",)]


def test_a_percent_cell_is_the_number_that_excel_shows():
    assert sheet_of([0.073, 1], "0.0%") == (Kind.PERCENT, [Decimal("7.3"), 100])
    assert sheet_of([7.3], '0.0"%"') == (Kind.DECIMAL, [Decimal("7.3")])


@pytest.mark.parametrize(
    "text",
    [
        "{0} | Погода в Москве сегодня, точный прогноз на десять дней\n{1} | Курсы валют на сегодня и на любую дату "
        "с начала века, по данным центрального банка и бирж",
        "Мои сайты\n\nПогода\n{0}\n\nКурсы\n{1}",
        "['{0}','{1}']",
    ],
)
def test_a_list_may_have_names_remarks_or_quotes(text):
    urls = ["https://a.test/x", "https://b.test/y"]
    assert listed_urls(text.format(*urls).encode(), "a.txt") == urls


def test_a_comma_in_an_address_does_not_cut_it():
    urls = ["https://a.test/@55.7,37.6,12z", "https://a.test/?fields=name,price"]
    assert read_urls("\n".join(urls).encode(), "a.csv") == urls
    assert read_urls(f"url\n{urls[1]}\n{urls[1]}".encode(), "a.csv") == urls[1:]
    assert read_urls(b"url,price\nhttps://a.test/1,25", "a.csv") == ["https://a.test/1"]
    assert read_urls(b"https://a.test/1,Moscow", "a.csv") == ["https://a.test/1"]
    with pytest.raises(GidError, match="column names"):
        read_urls(b"https://a.test/1,25\nhttps://a.test/2,30", "a.csv")


def test_a_typed_list_of_addresses_may_be_untidy():
    text = """Мои сайты (см. список.txt)
    1. https://a.example/x,y?z=1.
    - b.example/path — погода
    # https://off.example
    пример.рф; www.c.example
    (https://d.example/A_(b)), https://a.example/x,y?z=1
    user@mail.example
    3.14"""
    assert read_urls(text.encode(), "a.txt") == [
        "https://a.example/x,y?z=1",
        "https://b.example/path",
        "https://пример.рф",
        "https://www.c.example",
        "https://d.example/A_(b)",
    ]


@pytest.mark.parametrize("key", ["csv", "csv-excel", "xlsx", "dbf", "dbf-bundle"])
def test_a_fact_base_gives_its_pages_but_not_its_pictures_or_site_names(key):
    url = "https://a.example/" + "x" * 300
    columns = [Column("site"), Column("url"), Column("photo")]
    assert read_urls(*exported(key, columns, [("a.example", url, "https://a.example/1.jpg")])) == [url]


def test_a_hyperlink_cell_gives_its_target_and_not_its_label():
    book = openpyxl.Workbook()
    for text in ("Погода", '=HYPERLINK("https://b.example/","Курсы")', "c.example"):
        book.active.append([text])
    book.active["A1"].hyperlink = "https://a.example/"
    assert read_urls(saved(book), "a.xlsx") == ["https://a.example/", "https://b.example/", "https://c.example"]


def test_a_file_with_no_addresses_says_so():
    with pytest.raises(GidError, match="no web addresses"):
        read_urls(b"one\ntwo", "a.txt")
