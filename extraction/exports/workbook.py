"""XLSX with real numbers and dates."""

from datetime import date, datetime
from decimal import Decimal
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from extraction.exports.table import Table, as_text, encodable, fits_double
from extraction.messages import GidError, Message, say
from extraction.values.types import NUMERIC_KINDS, Value

MAX_COLUMNS = 16_384
SHEET_ROWS = 1_048_575  # below the header
CELL_UNITS = 32_767  # Excel counts UTF-16 units, so an emoji takes two
FACTS_SHEET = "Facts"
LONG_TEXT_SHEET = "Long text"
LONG_TEXT_HEADER = ("row", "column", "continuation")
_FIRST_DAY = date(1900, 3, 1)  # Excel's calendar is wrong before it


def write_xlsx(table: Table, file: BinaryIO) -> list[Message]:
    from xlsxwriter import Workbook

    if len(table.columns) > MAX_COLUMNS:
        raise GidError(say("XLSX holds at most %(limit)s columns. Export as CSV or JSON.", limit=MAX_COLUMNS))
    with (
        TemporaryDirectory() as folder,
        Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book,
    ):
        return _Sheets(book, table).fill()


class _Sheets:
    def __init__(self, book: Any, table: Table) -> None:
        self.book = book
        self.table = table
        self.bold = book.add_format({"bold": True})
        self.formats: dict[str, Any] = {}
        self.long_text: Any = None
        self.long_text_rows = 0
        self.facts_written = 0

    def fill(self) -> list[Message]:
        rows = iter(self.table.rows)
        sheets = [self._add_sheet(FACTS_SHEET)]
        for first in rows:
            if self.facts_written:
                sheets.append(self._add_sheet(f"{FACTS_SHEET} {len(sheets) + 1}"))
            for line, row in enumerate(chain([first], islice(rows, SHEET_ROWS - 1)), 1):
                self.facts_written += 1
                for place, value in enumerate(row):
                    if value is not None:
                        self._write(sheets[-1], line, place, value)
        notes = []
        if len(sheets) > 1:
            notes.append(
                say("A sheet holds %(limit)s rows, so the table continues on further sheets.", limit=SHEET_ROWS)
            )
        if self.long_text is not None:
            notes.append(say("Text too long for a cell continues on the sheet “%(sheet)s”.", sheet=LONG_TEXT_SHEET))
        return notes

    def _add_sheet(self, name: str) -> Any:
        sheet = self.book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for place, column in enumerate(self.table.columns):
            least = 12 if column.type.kind in NUMERIC_KINDS else 26
            sheet.set_column(place, place, min(max(least, len(column.name) + 2), 50))
            _write_text(sheet, 0, place, encodable(column.name), self.bold)
        return sheet

    def _write(self, sheet: Any, line: int, place: int, value: Value) -> None:
        if isinstance(value, bool):
            sheet.write_boolean(line, place, value)
        elif isinstance(value, int | Decimal) and fits_double(value):
            sheet.write_number(line, place, value)
        elif isinstance(value, datetime) and value.date() >= _FIRST_DAY:
            # A cell has no zone, so its format shows the offset.
            zone = f' "{value:%z}"' if value.tzinfo else ""
            sheet.write_datetime(line, place, value.replace(tzinfo=None), self._format("yyyy-mm-dd hh:mm:ss" + zone))
        elif type(value) is date and value >= _FIRST_DAY:
            sheet.write_datetime(line, place, value, self._format("yyyy-mm-dd"))
        else:
            first, *rest = _cell_texts(encodable(as_text(value)))
            _write_text(sheet, line, place, first)
            for text in rest:
                self._continue_text(place, text)

    def _format(self, pattern: str) -> Any:
        if pattern not in self.formats:
            self.formats[pattern] = self.book.add_format({"num_format": pattern})
        return self.formats[pattern]

    def _continue_text(self, place: int, text: str) -> None:
        if self.long_text is None:
            self.long_text = self.book.add_worksheet(LONG_TEXT_SHEET)
            self.long_text.write_row(0, 0, LONG_TEXT_HEADER, self.bold)
        self.long_text_rows += 1
        self.long_text.write_row(self.long_text_rows, 0, (self.facts_written, place + 1))
        _write_text(self.long_text, self.long_text_rows, 2, text)


def _cell_texts(text: str) -> list[str]:
    if len(text) <= CELL_UNITS // 2 or len(text.encode("utf-16-le")) <= CELL_UNITS * 2:
        return [text]
    return [text[start : start + CELL_UNITS // 2] for start in range(0, len(text), CELL_UNITS // 2)]


def _write_text(sheet: Any, line: int, place: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would paste such a string into the sheet as markup.
        sheet.write_rich_string(line, place, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(line, place, text, *style)
