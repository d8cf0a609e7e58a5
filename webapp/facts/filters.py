"""What the user types above a column, as a condition on its sort key."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta

from django.db.models import Q
from django.utils import timezone

from extraction.messages import GidError, say
from extraction.values.reading import read_value
from extraction.values.types import NUMERIC_KINDS, Kind, Value, ValueType
from webapp.facts.stored import sort_key

MAX_FILTER = 300
BLANK, FILLED = "=", "*"
ORDERED_KINDS = NUMERIC_KINDS | {Kind.DATE, Kind.DATETIME}
_COMPARISON = re.compile(r"(>=|<=|[<>=≥≤])?\s*(.*)", re.DOTALL)
_RANGE = re.compile(r"\s*(?:\.{2,3}|…)\s*")
_PLAIN_NUMBER = re.compile(r"[-+−]?[\d\s]+([.,])\d+")
_FIRST, _LAST = 0, 1
_BOUNDS = {
    ">": ("gt", _LAST),
    ">=": ("gte", _FIRST),
    "≥": ("gte", _FIRST),
    "<": ("lt", _FIRST),
    "<=": ("lte", _LAST),
    "≤": ("lte", _LAST),
}


def condition(name: str, text: str, type_: ValueType, key_of: Callable[..., object] = sort_key) -> Q:
    """`name` is the sort key's in the query, and `key_of` makes such a key of a value."""
    if len(text) > MAX_FILTER:
        raise GidError(say("The filter is too long."))
    if text in (BLANK, FILLED):
        return Q((f"{name}__isnull", text == BLANK))
    if type_.kind is Kind.BOOLEAN:
        return Q((name, key_of(_read(text, type_))))
    if type_.kind not in ORDERED_KINDS:
        return Q((name, key_of(text[1:]))) if text.startswith("=") else Q((f"{name}__contains", key_of(text)))
    found = Q()
    for sign, bound in _comparisons(text):
        lookup, end = _BOUNDS[sign]
        found &= Q((f"{name}__{lookup}", key_of(span(bound, type_)[end])))
    return found


def _comparisons(text: str) -> list[tuple[str, str]]:
    if len(ends := _RANGE.split(text)) == 2:
        return [(sign, end) for sign, end in zip((">=", "<="), ends, strict=True) if end]
    sign, bound = _COMPARISON.findall(text)[0]
    return [(sign, bound)] if sign in _BOUNDS else [(">=", bound), ("<=", bound)]


def span(text: str, type_: ValueType) -> tuple[Value, Value]:
    """The first and the last value that the text stands for: a day or a minute is many times."""
    value = _read(text, type_)
    if not isinstance(value, datetime):
        return value, value
    length = timedelta(minutes=1) if ":" in text else timedelta(days=1)
    first = value if ":" in text else datetime.combine(value.date(), time.min, value.tzinfo)
    return first, first + length - timedelta(milliseconds=1)


def _read(text: str, type_: ValueType) -> Value:
    if type_.kind in NUMERIC_KINDS:
        # Whoever types 1,250 or 1.250 into a filter means a fraction.
        plain = _PLAIN_NUMBER.fullmatch(text)
        kind = Kind.DECIMAL if type_.kind is Kind.INTEGER else type_.kind
        type_ = ValueType(kind, type_.unit, "" if not plain else "," if plain[1] == "," else ".")
    value = read_value([text], type_, timezone.localtime()).value
    if value is None or (isinstance(value, date) and value.year >= date.max.year):
        if type_.kind in NUMERIC_KINDS:
            raise GidError(say("Type a number, such as 5, >5 or 5..10."))
        if type_.kind is Kind.BOOLEAN:
            raise GidError(say("Type yes or no."))
        raise GidError(say("Type a date, such as 31.12.2026, >31.12.2026 or 01.12.2026..31.12.2026."))
    return value
