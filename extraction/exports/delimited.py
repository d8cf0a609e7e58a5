"""CSV, plain or as Russian Excel expects it."""

import codecs
import csv
import io
import re
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from typing import BinaryIO

from extraction.exports.table import Table, as_text, batches
from extraction.messages import Message
from extraction.values.types import Value

# Text that already has apostrophes before such a start gets one more, so that `unguarded` is exact.
_FORMULA = re.compile(r"(?!-[0-9]+(?:[.,][0-9]+)?\Z)'*+(?:[\t\r]|\s*+[=+\-@])")


def guarded(text: str) -> str:
    """A spreadsheet shows this as text instead of running it."""
    return "'" + text if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def write_csv(table: Table, file: BinaryIO) -> list[Message]:
    _write(table, file, ",", _plain_cell)
    return []


def write_excel_csv(table: Table, file: BinaryIO) -> list[Message]:
    file.write(codecs.BOM_UTF8)
    _write(table, file, ";", _russian_cell)
    return []


def _write(table: Table, file: BinaryIO, separator: str, cell: Callable[[Value], str]) -> None:
    def write_rows(rows: list[list[str]]) -> None:
        lines = io.StringIO(newline="")
        csv.writer(lines, delimiter=separator).writerows(rows)
        file.write(lines.getvalue().encode(errors="replace"))

    write_rows([[guarded(column.name) for column in table.columns]])
    for batch in batches(table.rows):
        write_rows([list(map(cell, row)) for row in batch])


def _plain_cell(value: Value) -> str:
    if isinstance(value, str):
        return guarded(value)
    return guarded(as_text(value)) if isinstance(value, list) else as_text(value)


def _russian_cell(value: Value) -> str:
    if isinstance(value, str):
        return guarded(value)
    if isinstance(value, Decimal):
        return as_text(value).replace(".", ",")
    if isinstance(value, bool):
        return "ИСТИНА" if value else "ЛОЖЬ"
    if isinstance(value, datetime):
        # Excel has no notation for a zone, so a zoned time stays in ISO form and keeps it.
        return value.isoformat(" ")
    if isinstance(value, date):
        return f"{value.day:02}.{value.month:02}.{value.year:04}"
    return _plain_cell(value)
