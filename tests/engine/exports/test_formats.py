import csv
import io
import json
import sqlite3
from contextlib import closing
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import openpyxl
import pytest
from lxml import etree
from openpyxl.utils.escape import unescape

from extraction.exports import FORMATS, Column, Table, check_ending, export, workbook, write_export
from extraction.messages import GidError
from extraction.values.types import Kind, ValueType

MOMENT = datetime(2024, 3, 8, 18, 30, tzinfo=timezone(timedelta(hours=3)))
AWKWARD = 'Ёж "в" <тумане>;\r\n\x00\x07 _x0041_ 🦔' + "длинно " * 900 + "конец"
COLUMNS = [
    Column("Текст"),
    Column("Цена", ValueType(Kind.MONEY, "RUB")),
    Column("День", ValueType(Kind.DATE)),
    Column("Есть", ValueType(Kind.BOOLEAN)),
]
ROWS = [
    ("036", Decimal("-1234.5"), date(2024, 3, 8), True),
    (AWKWARD, None, None, False),
    ("=1+1", "007", MOMENT, None),
]


def exported(key, rows=ROWS, columns=COLUMNS):
    file = io.BytesIO()
    export(key, Table(columns, iter(rows)), file)
    return file.getvalue()


def csv_rows(data, **options):
    return list(csv.reader(io.StringIO(data.decode(), newline=""), **options))


def test_csv_keeps_text_and_negative_numbers():
    assert csv_rows(exported("csv")) == [
        ["Текст", "Цена", "День", "Есть"],
        ["036", "-1234.5", "2024-03-08", "true"],
        [AWKWARD, "", "", "false"],
        ["'=1+1", "007", "2024-03-08T18:30:00+03:00", ""],
    ]


def test_csv_for_russian_excel_has_its_separator_marks_and_signature():
    rows = csv_rows(exported("csv-excel"), delimiter=";")
    assert rows[0][0] == "\ufeffТекст"
    assert rows[1] == ["036", "-1234,5", "08.03.2024", "ИСТИНА"]
    assert rows[2][0] == AWKWARD


@pytest.mark.parametrize("text", ["=A1", "+7 900", "-2+3", "@SUM(1)", "\tx", " =1", "{=1}", "<r><t>x</t></r>"])
def test_scraped_text_never_becomes_a_formula(text):
    columns, rows = [Column(text)], [[text], [[text]]]
    for (cell,) in csv_rows(exported("csv", rows, columns)):
        assert cell == (text if text[0] in "{<" else "'" + text)
    sheet = openpyxl.load_workbook(io.BytesIO(exported("xlsx", rows, columns))).active
    assert [(cell.data_type, cell.value) for (cell,) in sheet.rows] == [("s", text)] * 3


def test_xlsx_has_real_numbers_and_dates():
    sheet = openpyxl.load_workbook(io.BytesIO(exported("xlsx"))).active
    _, first, second, third = sheet.values
    assert first == ("036", -1234.5, datetime.fromisoformat("2024-03-08"), True)
    assert (unescape(second[0]), *second[1:]) == (AWKWARD, None, None, False)
    assert third == ("=1+1", "007", MOMENT.replace(tzinfo=None), None)
    assert "+0300" in sheet["C4"].number_format


def test_xlsx_keeps_as_text_what_a_cell_would_spoil():
    rows = [[12345678901234567890], [date(1812, 9, 7)]]
    sheet = openpyxl.load_workbook(io.BytesIO(exported("xlsx", rows, [Column("x")]))).active
    assert list(sheet.values)[1:] == [("12345678901234567890",), ("1812-09-07",)]


def test_xlsx_continues_long_text_and_many_rows_on_further_sheets(monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 2)
    text = "я🦔" * 20_000
    book = openpyxl.load_workbook(io.BytesIO(exported("xlsx", [[1], [2], [text]], [Column("x")])))
    assert list(book["Facts"].values) == [("x",), (1,), (2,)]
    rest = list(book["Long text"].values)[1:]
    assert {row[:2] for row in rest} == {(3, 1)}
    assert book["Facts 2"]["A2"].value + "".join(row[2] for row in rest) == text


def test_json_and_json_lines_hold_the_same_typed_objects():
    facts = json.loads(exported("json"), parse_float=Decimal)
    assert facts == [json.loads(line, parse_float=Decimal) for line in exported("jsonl").splitlines()]
    assert facts[0] == {"Текст": "036", "Цена": Decimal("-1234.5"), "День": "2024-03-08", "Есть": True}
    assert facts[1] == {"Текст": AWKWARD, "Цена": None, "День": None, "Есть": False}


def test_columns_of_one_name_do_not_hide_each_other():
    assert json.loads(exported("json", [[1, 2]], [Column("a"), Column("A")])) == [{"a": 1, "A (2)": 2}]


def test_xml_is_well_formed_whatever_the_text():
    root = etree.fromstring(exported("xml"))
    facts = [{value.get("name"): unescape(value.text) for value in fact} for fact in root.iter("fact")]
    assert facts[0] == {"Текст": "036", "Цена": "-1234.5", "День": "2024-03-08", "Есть": "true"}
    assert facts[1] == {"Текст": AWKWARD, "Есть": "false"}


def test_sqlite_keeps_a_stray_code_in_a_numeric_column(tmp_path):
    write_export(tmp_path / "a.sqlite", Table([Column('Текст"); --'), *COLUMNS[1:]], ROWS))
    with closing(sqlite3.connect(tmp_path / "a.sqlite")) as database:
        assert database.execute("SELECT * FROM facts").fetchall() == [
            ("036", -1234.5, "2024-03-08", 1),
            (AWKWARD, None, None, 0),
            ("=1+1", "007", MOMENT.isoformat(), None),
        ]
        assert ("Цена", "money", "RUB") in database.execute("SELECT * FROM params").fetchall()


@pytest.mark.parametrize("key", FORMATS)
def test_every_format_takes_no_rows_and_broken_characters(key):
    assert len(exported(key, [["a\ud800\uffff", ["\udc00"], None, None]])) > 0
    assert exported(key, []) or key == "jsonl"


@pytest.mark.parametrize(("key", "width"), [("xlsx", 16_385), ("sqlite", 2001)])
def test_too_many_columns_are_refused_by_name(key, width):
    with pytest.raises(GidError, match=f"at most {width - 1} columns"):
        exported(key, [], [Column("x")] * width)


@pytest.mark.parametrize("name", ["a.csv", "a.dbf", "a.xlsx", "a.zip", "a.sqlite"])
def test_a_failed_export_leaves_the_old_file(tmp_path, name):
    def rows():
        yield ROWS[0]
        raise RuntimeError

    (tmp_path / name).write_text("old")
    with pytest.raises(RuntimeError):
        write_export(tmp_path / name, Table(COLUMNS, rows()))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_an_unknown_ending_or_a_missing_folder_gets_a_message(tmp_path):
    assert check_ending("ФАКТЫ.DBF") == "dbf"
    with pytest.raises(GidError, match=r"must end in one of \.dbf"):
        check_ending("facts.doc")
    with pytest.raises(GidError, match="Could not write"):
        write_export(tmp_path / "absent" / "a.csv", Table(COLUMNS, ROWS))
