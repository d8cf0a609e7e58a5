"""Types for imported columns. Unlike a page's text, a cell is converted only when nothing of it is lost."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal

from msgspec.structs import replace

from extraction.exports.table import Column, Table
from extraction.imports.grid import Grid
from extraction.messages import GidError, say
from extraction.values.dates import evident_order, written_moment
from extraction.values.numbers import Mark, evident_mark, is_ambiguous
from extraction.values.proposing import propose_type
from extraction.values.reading import read_value
from extraction.values.types import NUMERIC_KINDS, Kind, Value, ValueType

_KINDS = {bool: Kind.BOOLEAN, int: Kind.INTEGER, Decimal: Kind.DECIMAL, date: Kind.DATE, datetime: Kind.DATETIME}
_TRUTH = {"true": True, "false": False, "истина": True, "ложь": False}
_MARK_BESIDE: dict[str, Mark] = {",": ".", ";": ","}  # a spreadsheet picks its separator by its decimal mark
_CODE = re.compile(r"0\d+")
_NUMBER = re.compile(r"[-+−–]?[$€£₽]?\s?(?P<digits>[.,]?\d(?:[\d\s.,'’]*\d)?)(?:[eE][-+]\d\d?)?(?P<unit>[^\d(]{0,12})")
_ACCOUNTING_MINUS = re.compile(r"\((\d[\d\s.,]*)\)|(\d[\d\s.,]*)-")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,100}(?:\.[0-9]+)?")
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.+Z-]*)?")
_SLASHED_DATE = re.compile(r"\d\d?[/-]\d\d?[/-](?:\d\d){1,2}(?: .{,12})?")


def native_column(name: str, values: Sequence[Value]) -> Column:
    """For a format that has types of its own."""
    kinds = Counter(_KINDS.get(type(value), Kind.TEXT) for value in values if value is not None)
    kind = kinds.most_common(1)[0][0] if kinds else Kind.TEXT
    wider = {Kind.INTEGER: Kind.DECIMAL, Kind.DATE: Kind.DATETIME}.get(kind)
    if kind is Kind.TEXT:
        proposed = propose_type([[value] for value in values if isinstance(value, str)])
        return Column(name, proposed if proposed.kind in (Kind.URL, Kind.IMAGE) else ValueType())
    return Column(name, ValueType(wider if wider and wider in kinds else kind))


def sheet_column(name: str, cells: Sequence[Value]) -> tuple[Column, Sequence[Value]]:
    """Numbers and dates that a workbook stores as text are read too. What is in doubt stays as it was stored."""
    stored = native_column(name, cells), cells
    texts = list(dict.fromkeys(cell for cell in cells if isinstance(cell, str)))
    if stored[0].type.kind is Kind.TEXT and all(map(str.isdigit, texts)):
        return stored  # that is how people keep codes
    try:
        type_ = _settled_type(texts, "", "")
    except _AmbiguousError:
        return stored
    if type_.kind not in (Kind.INTEGER, Kind.DECIMAL, Kind.PERCENT, Kind.DATE, Kind.DATETIME):
        return stored
    now = datetime.now(UTC).replace(tzinfo=None)
    read = {text: read_cell(text, type_, now) for text in texts}
    values = [read[cell] if isinstance(cell, str) else cell for cell in cells]
    return Column(name, type_) if type_.kind is Kind.PERCENT else native_column(name, values), values


def read_columns(grid: Grid, separator: str, is_text: Callable[[str], bool]) -> Table:
    """For a file in which every cell is text."""
    texts = [list(dict.fromkeys(cell for cell in cells if isinstance(cell, str))) for cells in grid.columns]
    file_mark = _evident_mark(text for column in texts for text in column)
    usual_mark = _MARK_BESIDE.get(separator, "")
    columns, values = [], []
    for name, cells, different in zip(grid.names, grid.columns, texts, strict=True):
        try:
            type_ = ValueType() if is_text(name) else _settled_type(different, file_mark, usual_mark)
        except _AmbiguousError as doubt:
            raise GidError(
                say(
                    "“%(text)s” in row %(row)s of “%(name)s” can be read in two ways. "
                    "Write numbers as 1234.50 and dates as 2024-12-31, or save the file as XLSX.",
                    text=doubt.args[0],
                    row=grid.row_numbers[cells.index(doubt.args[0])],
                    name=name,
                )
            ) from None
        now = datetime.now(UTC).replace(tzinfo=None)  # a time that names no zone gets none
        read = {text: read_cell(text, type_, now) for text in different}
        if type_.kind is Kind.INTEGER and any(isinstance(value, Decimal) for value in read.values()):
            type_ = replace(type_, kind=Kind.DECIMAL)
        columns.append(Column(name, type_))
        values.append([read[cell] if isinstance(cell, str) else cell for cell in cells])
    return Table(columns, list(zip(*values, strict=True)))


def read_cell(text: str, type_: ValueType, now: datetime) -> Value:
    if type_.kind in NUMERIC_KINDS:
        text = _signed(text)
        if _PLAIN_NUMBER.fullmatch(text) and not _CODE.match(text) and (type_.decimal_mark != "," or "." not in text):
            return int(text) if type_.kind is Kind.INTEGER and "." not in text else Decimal(text)
        number = _NUMBER.fullmatch(text)
        whole = bool(number and not _CODE.fullmatch(text) and (type_.unit or not number["unit"]))
    elif type_.kind in (Kind.DATE, Kind.DATETIME):
        if _ISO_MOMENT.fullmatch(text):
            with suppress(ValueError):
                return (datetime if len(text) > len("2024-12-31") else date).fromisoformat(text)
        written = written_moment(text)  # «вчера» in an old file is not yesterday
        whole = bool(written.year or written.short_year is not None) and not (written.clock and type_.kind is Kind.DATE)
    else:
        whole = type_.kind is Kind.BOOLEAN
        if whole and text.lower() in _TRUTH:
            return _TRUTH[text.lower()]
    value = read_value([text], type_, now).value if whole else None
    return text if value is None else value


class _AmbiguousError(Exception):
    """Carries the text that can be read in two ways."""


def _settled_type(texts: list[str], file_mark: Mark, usual_mark: Mark) -> ValueType:
    if any(map(_CODE.fullmatch, texts)):
        return ValueType()
    if texts and all(text.lower() in _TRUTH for text in texts):
        return ValueType(Kind.BOOLEAN)
    if texts and all(map(_ISO_MOMENT.fullmatch, texts)):
        return ValueType(Kind.DATETIME if any(":" in text for text in texts) else Kind.DATE)
    if texts and all(map(_SLASHED_DATE.fullmatch, texts)):
        return _slashed_date_type(texts)
    type_ = propose_type([[_signed(text)] for text in texts])
    if type_.kind not in NUMERIC_KINDS:
        return type_
    mark = _evident_mark(texts) or _implied_mark(texts, file_mark, usual_mark)
    if type_.kind in (Kind.INTEGER, Kind.DECIMAL):
        has_fraction = mark and any(mark in text for text in texts)
        return ValueType(Kind.DECIMAL if has_fraction else Kind.INTEGER, decimal_mark=mark)
    return replace(type_, decimal_mark=mark)


def _implied_mark(texts: list[str], file_mark: Mark, usual_mark: Mark) -> Mark:
    """For a column of such as `1,234`: the other columns and the separator must point one way."""
    for text in texts:
        if (number := _NUMBER.fullmatch(_signed(text))) and is_ambiguous(number["digits"]):
            marks: set[Mark] = {file_mark, usual_mark if usual_mark in number["digits"] else ""}
            marks.discard("")
            if len(marks) != 1:
                raise _AmbiguousError(text)
            return marks.pop()
    return file_mark


def _signed(text: str) -> str:
    """Accountants write a negative number as `(5)` or `5-`."""
    debit = _ACCOUNTING_MINUS.fullmatch(text)
    return f"-{debit[1] or debit[2]}" if debit else text


def _slashed_date_type(texts: list[str]) -> ValueType:
    moments = list(map(written_moment, texts))
    if any(not moment.has_day or max(moment.day, moment.month) > 31 for moment in moments):
        return ValueType()  # such as the telephone number 45-67-89
    orders = {order for moment in moments if (order := evident_order(moment))}
    doubtful = [text for text, it in zip(texts, moments, strict=True) if it.either_order and it.day != it.month]
    if len(orders) != 1 and doubtful:
        raise _AmbiguousError(doubtful[0])
    kind = Kind.DATETIME if any(moment.clock for moment in moments) else Kind.DATE
    return ValueType(kind, date_order=orders.pop() if orders else "")


def _evident_mark(texts: Iterable[str]) -> Mark:
    """The decimal mark, if the numbers prove one and only one."""
    digits = (
        number["digits"] for text in texts if ("." in text or "," in text) and (number := _NUMBER.fullmatch(text))
    )
    # Dates and versions have several dots, and prove nothing.
    marks = {evident_mark(it) for it in digits if it.count(".") < 2 or "," in it} - {""}
    return marks.pop() if len(marks) == 1 else ""
