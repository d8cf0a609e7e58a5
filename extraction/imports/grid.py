"""The table inside a sheet: without titles, notes, empty rows and columns, or a repeated header."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from extraction.exports.table import Row, Table, as_text, distinct
from extraction.messages import GidError, say
from extraction.pages.text import tidy
from extraction.values.types import Value

MAX_CELLS = 20_000_000
_HEADER_WITHIN_ROWS = 50
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[-+−]?\d[\d .,:/T+-]*")  # a year can name a column
_TOTAL = re.compile(r"(?:итог[ои]?|всего|(?:grand )?totals?|sum)\b.{0,20}", re.IGNORECASE)
_NO_DATA = re.compile(r"(?::?[-—]+:?|```\w*)?")  # with the rule and the fence of a table pasted from a chat
_NOTE = re.compile(r"[*#©].*|[^\W\d][\w ]*:\s.*|\S+(?:\s+\S+){3,}", re.DOTALL)
_EMPTY = (None, "")


class Grid(NamedTuple):
    names: list[str]
    columns: list[list[Value]]
    row_numbers: list[int]  # as the user's spreadsheet shows them


def headed(rows: Sequence[Row]) -> Grid:
    filled = [(number, row) for number, row in enumerate(rows, 1) if any(map(_is_data, row))]
    if not filled:
        raise GidError(say("The file is empty."))
    start = _header_place([row for _, row in filled[:_HEADER_WITHIN_ROWS]])
    header_number, header = filled[start]
    _check_header(header_number, header)
    body = [(number, row) for number, row in filled[start + 1 :] if row != header or len(header) == 1]
    body = _without_notes(body)
    check_size(len(header) * len(body))
    for number, row in body:
        if any(cell not in _EMPTY for cell in row[len(header) :]):
            raise GidError(
                say("Row %(row)s has more cells than the header. Put quotes around text with a separator.", row=number)
            )
    names, columns = [], []
    for place, name in enumerate(header):
        cells = [row[place] if place < len(row) and row[place] != "" else None for _, row in body]
        if name not in _EMPTY or any(cell is not None for cell in cells):
            names.append(tidy(as_text(name)) or f"#{place + 1}")
            columns.append(cells)
    return Grid(distinct(names), columns, [number for number, _ in body])


def without_total(table: Table) -> Table:
    """The last row is no fact if it is labelled as a total and really holds one."""
    *rows, last = list(table.rows) or [()]
    if not any(isinstance(cell, str) and _TOTAL.fullmatch(cell) for cell in last):
        return table
    sums = (sum(cell for cell in cells if isinstance(cell, int | Decimal)) for cells in zip(*rows, strict=True))
    adds_up = any(total and total == cell for total, cell in zip(sums, last, strict=False))
    return Table(table.columns, rows) if adds_up else table


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise GidError(say("The table has more than %(limit)s cells. Split it.", limit=MAX_CELLS))


def _is_data(cell: Value) -> bool:
    return not _NO_DATA.fullmatch(cell) if isinstance(cell, str) else cell is not None


def _without_notes(body: list[tuple[int, Row]]) -> list[tuple[int, Row]]:
    """Such as «Источник: ЦБ»: lone phrases, set apart by an empty row from a table that has no lone cells."""
    end = next((place for place, (_, row) in enumerate(body) if sum(cell not in _EMPTY for cell in row) < 2), 0)
    if end < 2 or body[end][0] - body[end - 1][0] <= body[1][0] - body[0][0]:
        return body
    rest = (_texts(row) for _, row in body[end:])
    return body[:end] if all(len(cells) == 1 and _NOTE.fullmatch(cells[0]) for cells in rest) else body


def _texts(row: Row) -> list[str]:
    return [as_text(cell) for cell in row if cell not in _EMPTY]


def _header_place(rows: list[Row]) -> int:
    """Title rows are narrow, or read like «Дата: 1 мая»."""
    texts = list(map(_texts, rows))
    widest = max(map(len, texts))
    for place, cells in enumerate(texts):
        caption = len(cells) < widest and (cells[0].endswith(":") or any(map(_FIGURE.fullmatch, cells)))
        if len(cells) * 2 > widest and not (caption and len(cells) == 2):
            return place
    return 0


def _check_header(number: int, header: Row) -> None:
    cells = _texts(header)
    figures = sum(bool(_FIGURE.fullmatch(cell)) for cell in cells)
    if figures * 2 >= len(cells) or any(cell.startswith(("http://", "https://")) for cell in cells):
        raise GidError(say("Row %(row)s holds values, not names. Add a row of column names above it.", row=number))
