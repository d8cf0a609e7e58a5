import html
import io
import re
from datetime import date
from decimal import Decimal
from zipfile import ZipFile

import pytest
from dbfread import DBF
from hypothesis import given
from hypothesis import strategies as st

from extraction.exports import Column, Table, export, write_export
from extraction.exports.dbf import layout
from extraction.values.types import Kind, ValueType


def unpacked(folder, key, table):
    file = io.BytesIO()
    written = export(key, table, file)
    if written.ending == ".zip":
        ZipFile(file).extractall(folder)
    else:
        (folder / "facts.dbf").write_bytes(file.getvalue())
    return written


def whole_texts(folder, encoding=None):
    """The one text column of an export, put together as the manual says."""
    rows = [[text for name, text in row.items() if name != "ROW_ID"] for row in DBF(folder / "facts.dbf", encoding)]
    if (folder / "facts_more.dbf").exists():
        for part in DBF(folder / "facts_more.dbf", encoding):
            rows[part["ROW_ID"] - 1].append(part["TEXT"])
    return [re.sub(r"&#([0-9]+);", lambda found: chr(int(found[1])), "".join(row)) for row in rows]


def test_fields_are_typed_and_sized_from_the_data(tmp_path):
    names = ["Код", "Цена", "Дата", "В наличии", "Штук"]
    rows = [
        ("036", Decimal("-12.5"), date(988, 8, 1), True, 7),
        ("Ёж", Decimal("0.004"), None, False, -120),
        [None] * 5,
    ]
    assert write_export(tmp_path / "a.dbf", Table([Column(name) for name in names], iter(rows))) == []
    table = DBF(tmp_path / "a.dbf")
    assert [(it.name, it.type, it.length, it.decimal_count) for it in table.fields] == [
        ("KOD", "C", 3, 0),
        ("TSENA", "N", 7, 3),
        ("DATA", "D", 8, 0),
        ("V_NALICHII", "L", 1, 0),
        ("SHTUK", "N", 4, 0),
    ]
    assert [list(row.values()) for row in table] == [
        ["036", -12.5, date(988, 8, 1), True, 7],
        ["Ёж", 0.004, None, False, -120],
        ["", None, None, None, None],
    ]
    assert (table.header.dbversion, table.header.language_driver, table.header.numrecords) == (3, 0xC9, 3)
    assert (tmp_path / "a.cpg").read_text() == "1251"


def test_the_bundle_tells_full_names_types_and_units(tmp_path):
    names = ["Температура днём", "Температура ночью", "Температура днём", "2 этаж", "天气", "row id"]
    unpacked(tmp_path, "dbf-bundle", Table([Column(name, ValueType(Kind.QUANTITY, "°C")) for name in names], []))
    params = list(DBF(tmp_path / "PARAMS.DBF"))
    fields = ["TEMPE_DNEM", "TEMPE_NOCH", "TEMPE_DN_2", "F2_ETAZH", "FIELD", "ROW_ID_2"]
    assert [row["FIELD"] for row in params] == DBF(tmp_path / "facts.dbf").field_names == fields
    assert [html.unescape(row["NAME"]) for row in params] == names
    assert (params[0]["TYPE"], params[0]["UNIT"]) == ("quantity", "°C")


@pytest.mark.parametrize(("key", "text"), [("dbf", "«5 руб.» &#8722;3"), ("dbf-cp866", "&#171;5 руб.&#187; &#8722;3")])
def test_characters_outside_the_code_page_are_spelled_and_reported(tmp_path, key, text):
    written = unpacked(tmp_path, key, Table([Column("a")], [["«5 ₽» −3"]]))
    assert list(DBF(tmp_path / "facts.dbf")) == [{"A": text}]
    assert (written.ending, len(written.notes)) == (".dbf", 2)


@pytest.mark.parametrize("odd", ["штиль", 1234567890123456789, Decimal("0.1234567890123456"), Decimal("NaN")])
def test_a_value_that_no_number_field_holds_makes_the_column_text(tmp_path, odd):
    written = unpacked(tmp_path, "dbf", Table([Column("a", ValueType(Kind.INTEGER))], [[-5], [odd]]))
    assert [row["A"] for row in DBF(tmp_path / "facts.dbf")] == ["-5", str(odd)]
    assert "stored as text" in str(written.notes[0])


@pytest.mark.parametrize(("length", "ending"), [(100, ".dbf"), (20_000, ".zip")])
def test_long_text_continues_in_further_fields_and_then_in_a_second_file(tmp_path, length, ending):
    texts = ["кратко", "слово " * length + "конец", ""]
    assert unpacked(tmp_path, "dbf", Table([Column("Описание")], [[text] for text in texts])).ending == ending
    assert whole_texts(tmp_path) == texts
    assert DBF(tmp_path / "facts.dbf").header.recordlen <= 4000


def test_columns_past_the_limit_go_to_the_second_file_beside_the_first(tmp_path):
    write_export(tmp_path / "a.dbf", Table([Column(f"c{n}") for n in range(130)], [range(130)]))
    assert len(DBF(tmp_path / "a.dbf").fields) == 128
    assert [(row["FIELD"], row["TEXT"]) for row in DBF(tmp_path / "a_more.dbf")] == [
        (f"C{n}", str(n)) for n in (127, 128, 129)
    ]


def test_one_long_text_among_many_rows_does_not_burst_the_file_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(layout, "MAX_FILE_BYTES", 400_000)
    texts = ["я"] * 1200 + ["ю" * 3000]
    unpacked(tmp_path, "dbf", Table([Column("a")], [[text] for text in texts]))
    assert (tmp_path / "facts.dbf").stat().st_size < 400_000
    assert whole_texts(tmp_path) == texts


FRAGMENTS = st.sampled_from([" ", " " * 253, "я" * 253, "&#38;", "&", "\0", "\x1a", "🦔" * 70, "ab " * 700])
TEXTS = st.lists(FRAGMENTS | st.text(st.characters(exclude_characters="₽"), max_size=5), max_size=8).map("".join)


@given(st.lists(TEXTS, max_size=4), st.sampled_from([("dbf", None), ("dbf-cp866", None), ("dbf-utf8", "utf-8")]))
def test_any_text_comes_back(tmp_path_factory, texts, form):
    folder = tmp_path_factory.mktemp("dbf")
    unpacked(folder, form[0], Table([Column("a")], [[text] for text in texts]))
    assert whole_texts(folder, form[1]) == texts


@given(st.lists(st.none() | st.integers() | st.decimals(-(10**9), 10**9, places=4), min_size=1))
def test_any_number_comes_back_exactly(tmp_path_factory, numbers):
    folder = tmp_path_factory.mktemp("dbf")
    unpacked(folder, "dbf", Table([Column("a")], [[number] for number in numbers]))
    cells = [row["A"].strip() for row in DBF(folder / "facts.dbf", raw=True)]
    assert [Decimal(cell.decode()) if cell else None for cell in cells] == numbers
