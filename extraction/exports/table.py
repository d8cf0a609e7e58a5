"""What every export takes and every import gives, and how a value is spelled where a format has no type for it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from extraction.values.types import Value, ValueType

Row = Sequence[Value]

DOUBLE_DIGITS = 15  # what a spreadsheet keeps of a number
_BATCH_ROWS = 500


class Column(NamedTuple):
    name: str
    type: ValueType = ValueType()


class Table(NamedTuple):
    columns: Sequence[Column]
    rows: Iterable[Row]  # read once; a value need not fit its column's type


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if type(value) is int:
        return str(value)
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False) if any(";" in item for item in value) else "; ".join(value)
    return str(value)


def encodable(text: str) -> str:
    """Half of a surrogate pair is no character, and UTF-8 cannot hold it."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def fits_double(number: int | Decimal) -> bool:
    exact = Decimal(number)
    return (
        exact.is_finite() and len(exact.as_tuple().digits) <= DOUBLE_DIGITS and -100 < exact.adjusted() < DOUBLE_DIGITS
    )


def distinct(names: Iterable[str]) -> list[str]:
    """A repeated name gets a number, so that no column hides another where names are keys."""
    found: dict[str, str] = {}
    for name in names:
        free, number = name, 1
        while free.casefold() in found:
            number += 1
            free = f"{name} ({number})"
        found[free.casefold()] = free
    return list(found.values())


def batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        yield batch
