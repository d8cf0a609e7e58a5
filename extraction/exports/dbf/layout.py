"""Fields typed and sized from the data, and which of them fit into one record."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from types import NoneType
from typing import NamedTuple

from extraction.exports.dbf.names import ROW_KEY, continuation_name
from extraction.exports.dbf.text import FIELD_BYTES, pieces
from extraction.exports.table import DOUBLE_DIGITS
from extraction.values.types import NUMERIC_KINDS, Kind, Value

MAX_FIELDS = 128
MAX_RECORD_BYTES = 4000
MAX_FILE_BYTES = 2**31 - 1
_MAX_HEADER_BYTES = 32 * (MAX_FIELDS + 2)
_MAX_NUMBER_WIDTH = 19


class Field(NamedTuple):
    name: str
    type: str
    width: int
    decimals: int = 0


@dataclass
class Measure:
    """What one column has held so far."""

    name: str
    declared: Kind
    types: set[type] = field(default_factory=set)
    widths: list[int] = field(default_factory=lambda: [1])  # as text, of each field that it would take
    whole: int = 1
    decimals: int = 0
    unfit: bool = False  # for a number field

    def add(self, values: Sequence[Value], cells: list[bytes], codec: str) -> None:
        self.types |= set(map(type, values)) - {NoneType}
        longest = max(map(len, cells))
        if longest <= FIELD_BYTES:
            self.widths[0] = max(self.widths[0], longest)
        else:
            for cell in cells:
                self._widen(pieces(cell, codec))
        if self.numeric:
            self._add_numbers(cells, longest)

    def _widen(self, parts: list[bytes]) -> None:
        self.widths += [1] * (len(parts) - len(self.widths))
        for place, part in enumerate(parts):
            self.widths[place] = max(self.widths[place], len(part))

    def _add_numbers(self, cells: list[bytes], longest: int) -> None:
        wholes, _, fractions = zip(*(cell.partition(b".") for cell in cells), strict=True)
        self.whole = max(self.whole, *map(len, wholes))
        self.decimals = max(self.decimals, *map(len, fractions))
        self.unfit |= bool(b"".join(wholes).translate(None, b"-0123456789"))  # NaN or infinity
        if longest > DOUBLE_DIGITS:
            self.unfit |= any(len(cell.translate(None, b"-.").lstrip(b"0")) > DOUBLE_DIGITS for cell in cells)

    @property
    def numeric(self) -> bool:
        return self.types <= {int, Decimal} if self.types else self.declared in NUMERIC_KINDS

    def fields(self) -> list[Field]:
        """The values decide, so one that does not fit the declared type makes the column text and is kept."""
        width = self.whole + (self.decimals + 1 if self.decimals else 0)
        if self.numeric and not self.unfit and width <= _MAX_NUMBER_WIDTH and self.decimals <= DOUBLE_DIGITS:
            return [Field(self.name, "N", width, self.decimals)]
        if self.types == {date} or (not self.types and self.declared is Kind.DATE):
            return [Field(self.name, "D", 8)]
        if self.types == {bool} or (not self.types and self.declared is Kind.BOOLEAN):
            return [Field(self.name, "L", 1)]
        return [Field(self.name, "C", width) for width in self.widths]


class Layout(NamedTuple):
    kept: list[list[Field]]  # for each column, its fields in the main file
    key: Field | None  # present when something goes to the second file

    @property
    def fields(self) -> list[Field]:
        return [*([self.key] if self.key else []), *(field for fields in self.kept for field in fields)]


def lay_out(measures: list[Measure], rows: int) -> Layout:
    wanted = [measure.fields() for measure in measures]
    room = min(MAX_RECORD_BYTES, (MAX_FILE_BYTES - _MAX_HEADER_BYTES) // max(rows, 1)) - 1  # less the deletion mark
    kept = _fitting(wanted, room, MAX_FIELDS)
    key = None if kept == wanted else Field(ROW_KEY, "N", len(str(rows)))
    if key:
        kept = _fitting(wanted, room - key.width, MAX_FIELDS - 1)
    taken = {measure.name for measure in measures}
    for fields in kept:
        fields[1:] = [field._replace(name=continuation_name(field.name, taken)) for field in fields[1:]]
    return Layout(kept, key)


def _fitting(wanted: list[list[Field]], room: int, places: int) -> list[list[Field]]:
    """Every column gets its first field before any gets a second, and numbers and dates go before text."""
    kept: list[list[Field]] = [[] for _ in wanted]
    queue = sorted(
        (part, field.type == "C", column, field)
        for column, fields in enumerate(wanted)
        for part, field in enumerate(fields[:MAX_FIELDS])
    )
    for part, _, column, candidate in queue:
        if places and candidate.width <= room and len(kept[column]) == part:
            kept[column].append(candidate)
            room -= candidate.width
            places -= 1
    return kept
