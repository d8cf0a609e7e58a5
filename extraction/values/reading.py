"""A field's texts as one typed value. What cannot be read is null with a reason."""

import re
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from functools import lru_cache

from extraction.messages import GidError, say
from extraction.pages.text import tidy
from extraction.values.amounts import read_amount
from extraction.values.dates import read_moment
from extraction.values.types import NUMERIC_KINDS, Kind, Reading, Value, ValueType

MAX_TYPED_CHARACTERS = 300
DASHES = frozenset("-‐‑‒–—―−")
YES_OR_NO = {
    **dict.fromkeys(("да", "есть", "имеется", "в наличии", "есть в наличии", "yes", "true", "in stock"), True),
    **dict.fromkeys(("available", "✓", "✔", "✅", "+", "1"), True),
    **dict.fromkeys(("нет", "отсутствует", "нет в наличии", "не в наличии", "no", "false", "out of stock"), False),
    **dict.fromkeys(("unavailable", "not available", "sold out", "✗", "✘", "✕", "×", "❌", "0"), False),
}
ADDRESS = re.compile(r"(?:https?://|mailto:|tel:|\.{0,2}/)\S.*", re.IGNORECASE)

_BARE = re.compile(r"(?:от|до|from|to|[-+−–—±~≈…\d\s.,'’]){0,40}\d")
_NOT_MEMBERS = DASHES | {"...", "…"}  # a list that a site cut short ends in dots
_NOTHING = Reading(None)


def read_value(texts: Sequence[str], type: ValueType, now: datetime) -> Reading:
    """`now` is the time of the fetch, and «сегодня» is its day. A datetime is naive unless its zone is known."""
    if not any(texts):
        return _NOTHING
    if type.kind is Kind.TEXT:
        return Reading("; ".join(filter(None, texts)))
    if type.kind is Kind.LIST:
        members = list(filter(None, texts))
        return Reading([text for text in members if text not in _NOT_MEMBERS] or members)
    if len(texts) == 1:
        return _reading(texts[0], type, now)
    readings = [_reading(text, type, now) for text in texts if text]
    read = [reading for reading in readings if reading.value is not None]
    if any(reading.value != read[0].value for reading in read):
        return Reading(None, say("The page has several values. Mark only one, or change the type to a list."))
    return (read or readings)[0]


def _reading(text: str, type: ValueType, now: datetime) -> Reading:
    if type.kind in NUMERIC_KINDS:
        return _numeric_reading(text, type)
    try:
        return Reading(_value(text, type, now))
    except GidError as error:
        return Reading(None, error.message)


@lru_cache(maxsize=8192)
def _numeric_reading(text: str, type: ValueType) -> Reading:
    if type.bare_unit and is_bare(text):
        text = f"{text} {type.bare_unit}"
    try:
        number = Decimal(text) if text.isdecimal() and len(text) < 20 else read_amount(_short(text), type)
    except GidError as error:
        return Reading(None, error.message)
    if type.kind is not Kind.INTEGER:
        return Reading(number)
    if number != int(number):
        return Reading(None, say("“%(text)s” is not a whole number. Change the type to a decimal.", text=text))
    return Reading(int(number))


def _value(text: str, type: ValueType, now: datetime) -> Value:
    if type.kind in (Kind.URL, Kind.IMAGE):
        if not ADDRESS.fullmatch(text):
            raise GidError(say("“%(text)s” is not an address. Mark a link or an image.", text=text[:80]))
        return text
    text = _short(text)
    if type.kind is Kind.BOOLEAN:
        answer = yes_or_no(text)
        if answer is None:
            raise GidError(say("“%(text)s” is neither yes nor no.", text=text))
        return answer
    moment = read_moment(text, type.date_order, now, needs_time=type.kind is Kind.DATETIME)
    return moment.date() if type.kind is Kind.DATE else moment


def is_bare(text: str) -> bool:
    """A number or a range with no unit."""
    return bool(_BARE.fullmatch(text))


def yes_or_no(text: str) -> bool | None:
    return YES_OR_NO.get(text.lower().rstrip(".!\ufe0f"))


def _short(text: str) -> str:
    if len(text) > MAX_TYPED_CHARACTERS:
        raise GidError(say("The text is too long for this type. Mark only the value."))
    text = tidy(text)
    if text in DASHES:
        raise GidError(say("The page has a dash in place of the value."))
    return text
