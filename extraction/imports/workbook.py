"""XLSX, with the types that its cells have."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import datetime, time
from decimal import Decimal
from io import BytesIO
from typing import Any

from extraction.exports.table import DOUBLE_DIGITS, Column, Row, Table, as_text
from extraction.exports.workbook import FACTS_SHEET, LONG_TEXT_HEADER, LONG_TEXT_SHEET
from extraction.imports.archive import damage_reported, member_names
from extraction.imports.columns import native_column, sheet_column
from extraction.imports.grid import check_size, headed
from extraction.messages import GidError, say
from extraction.values.types import Kind, Value, ValueType

_MAX_LINKED_BYTES = 50 * 2**20  # links are seen only in a workbook that is loaded whole
_HYPERLINK = re.compile(r'=\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)
_SHOWN_OFFSET = re.compile(r'"([-+]\d{4})"$')
_PADDED = re.compile(r"00+")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # in a number format, what is only shown


class _Percent(Decimal):
    """Excel stores 12% as 0.12. This is the 12 that it shows."""


def read_workbook(data: bytes, is_text: Callable[[str], bool]) -> Table:
    with damage_reported(), closing(_opened(data, read_only=True, data_only=True)) as book:
        sheets = {sheet.title: _rows(sheet) for sheet in _visible(book)}
        long_text = sheets.get(LONG_TEXT_SHEET, [])
        continuations = sheets.pop(LONG_TEXT_SHEET)[1:] if long_text[:1] == [list(LONG_TEXT_HEADER)] else []
        rows = _one_table(sheets)
        for row, column, text in continuations:
            rows[int(as_text(row))][int(as_text(column)) - 1] += text  # type: ignore[operator]
    width = max(map(len, rows), default=0)
    check_size(width * len(rows))
    grid = headed([row + [None] * (width - len(row)) for row in rows])
    read = [
        _column(name, cells, means_text=FACTS_SHEET in sheets or is_text(name))  # our own export means text as text
        for name, cells in zip(grid.names, grid.columns, strict=True)
    ]
    return Table([column for column, _ in read], list(zip(*(values for _, values in read), strict=True)))


def linked_cells(data: bytes) -> list[list[str]]:
    """The rows of every sheet, where a cell with a link gives the link instead of its label."""
    member_names(data, _MAX_LINKED_BYTES)
    rows: dict[tuple[str, int], list[str]] = defaultdict(list)
    with damage_reported():
        formulas = _opened(data, data_only=False)
        for sheet in _visible(_opened(data, data_only=True)):
            # `iter_rows` would create every empty cell up to the farthest one that was ever formatted.
            for (line, place), cell in sorted(sheet._cells.items()):
                formula = _HYPERLINK.match(str(formulas[sheet.title].cell(line, place).value))
                link = cell.hyperlink and cell.hyperlink.target
                if link and cell.hyperlink.location:  # Excel keeps the part after `#` apart
                    link += f"#{cell.hyperlink.location}"
                if text := link or (formula and formula[1]) or (cell.data_type == "s" and cell.value):
                    row = rows[sheet.title, line]
                    row += [""] * (place - 1 - len(row)) + [str(text)]
    return list(rows.values())


def _column(name: str, stored: list[Value], *, means_text: bool) -> tuple[Column, Sequence[Value]]:
    cells = [Decimal(cell) if isinstance(cell, _Percent) else cell for cell in stored]
    column, values = (native_column(name, cells), cells) if means_text else sheet_column(name, cells)
    if column.type.kind is Kind.DECIMAL and any(isinstance(cell, _Percent) for cell in stored):
        column = Column(name, ValueType(Kind.PERCENT, "%"))
    return column, values


def _opened(data: bytes, **options: bool) -> Any:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not read
        return load_workbook(BytesIO(data), keep_links=False, **options)


def _visible(book: Any) -> list[Any]:
    return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _rows(sheet: Any) -> list[list[Value]]:
    sheet.reset_dimensions()  # some programs write wrong ones
    rows, cells = [], 0
    for row in sheet.iter_rows():
        values = list(map(_value, row))
        check_size(cells := cells + max(len(values), 1))
        while values and values[-1] is None:
            values.pop()
        rows.append(values)
    return rows


def _one_table(sheets: dict[str, list[list[Value]]]) -> list[list[Value]]:
    """A cover or notes sheet is passed over, and sheets under one header are one table."""
    filled = {title: rows for title, rows in sheets.items() if any(rows)}
    tables = {title: rows for title, rows in filled.items() if sum(map(_is_wide, rows)) > 1} or filled
    first, *others = list(tables.values()) or [[]]
    if any(rows[0] != first[0] for rows in others):
        raise GidError(say("The sheets %(sheets)s hold different tables. Leave one of them.", sheets=", ".join(tables)))
    return first + [row for rows in others for row in rows[1:]]


def _is_wide(row: Row) -> bool:
    return sum(cell is not None for cell in row) > 1


def _value(cell: Any) -> Value:
    value = cell.value
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return re.sub(r"_x([0-9A-Fa-f]{4})_", lambda found: chr(int(found[1], 16)), value) if value.strip() else None
    if isinstance(value, int | float) and "%" in _LITERAL.sub("", cell.number_format):
        return _Percent(f"{value * 100:.{DOUBLE_DIGITS}g}")
    if isinstance(value, int):
        # Excel stores the code 036 as 36 and only shows the zero.
        return f"{value:0{len(cell.number_format)}}" if _PADDED.fullmatch(cell.number_format) else value
    if isinstance(value, float):
        return Decimal(f"{value:.{DOUBLE_DIGITS}g}")
    return _moment(value, cell.number_format) if isinstance(value, datetime) else str(value)


def _moment(value: datetime, number_format: str) -> Value:
    if offset := _SHOWN_OFFSET.search(number_format):
        return datetime.fromisoformat(value.isoformat() + offset[1])
    return value if "h" in number_format.lower() or value.time() != time() else value.date()
