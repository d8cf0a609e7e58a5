"""The one number that a text states, in the field's unit."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from extraction.messages import GidError, say
from extraction.values.numbers import Mark, is_ambiguous, to_decimal
from extraction.values.types import Kind, ValueType
from extraction.values.units import Quantity, canonical_unit, convert, find_numbers, is_currency, known_unit

_FOOTNOTE = re.compile(r"\[[^\[\]]{1,20}\]")
_BRACKETS = re.compile(r"\([^()]*\)")
_RANGE_SIGN = re.compile(r"\.? ?(?:[-–—−…~]|\.{2,3}|до|to) ?")
_OUT_OF = re.compile(r" ?/ ?| (?:из|out of|of) ")
_SHARES_UNIT = re.compile(r" ?(?:[-xх×*/:+,;…–—]|или|и|or|and)? ?")  # `10х20 мм`, `1/2 кг`
_SCALES = frozenset({"5", "10", "100"})
_JOINED = re.compile(r"\.?,? ?(?:и |and )?")
_SHORT_MINUTES = re.compile(r"(\d ?[чh]\.? ?\d\d? ?)[мm]\b")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d):([0-5]\d)")
_ISO_DURATION = re.compile(r"P(?:(\d{1,4})D)?T(?:(\d{1,4})H)?(?:(\d{1,4})M)?(?:(\d{1,6})S)?")
_KOPECKS = re.compile(r"(\d) ?(?:руб|р)\.? ?(\d\d) ?коп\w*\.?")
_GRAMS = re.compile(r"(\d) ?г(?=\.)")  # `2000 г.` is a year, except in a weight
_CYRILLIC = re.compile("[а-яё₽]", re.IGNORECASE)
_ADDED_UP = frozenset({"time", "mass", "length"})
_DOT_GROUPING_CURRENCIES = frozenset({"€", "₽", "₴", "₸", "₺"})


class Amount(NamedTuple):
    """One stated value: `2 ч 17 мин` has two parts, and of `3–5 м/с` only the start is a part."""

    parts: tuple[Quantity, ...]
    start: int
    end: int

    @property
    def unit(self) -> str:
        return self.parts[-1].unit


def read_amount(text: str, type: ValueType) -> Decimal:
    unit = canonical_unit(type.unit) or ("%" if type.kind is Kind.PERCENT else "")
    plain = plain_form(_GRAMS.sub(r"\1 гр", text) if "г." in text and convert(Decimal(1), "г", unit) else text)
    amounts = find_amounts(plain)
    if not amounts:
        raise GidError(say("There is no number in “%(text)s”.", text=text))
    if len(amounts) > 1:
        amounts = _likeliest(amounts, plain, unit)
    numbers = {_number(amount, plain, type, unit or amount.unit) for amount in amounts}
    if len(numbers) > 1:
        raise GidError(say("There are several numbers in “%(text)s”. Mark only the one that you need.", text=text))
    return numbers.pop()


def plain_form(text: str) -> str:
    """Without footnotes, and with the special ways to write a duration or a price spelt out."""
    if clock := _CLOCK.fullmatch(text):
        return clock.expand(r"\1 ч \2 мин \3 сек")
    if iso := _ISO_DURATION.fullmatch(text):
        return " ".join(f"{n} {unit}" for n, unit in zip(iso.groups(), ("дн", "ч", "мин", "сек"), strict=True) if n)
    return _KOPECKS.sub(r"\1,\2 ₽", _SHORT_MINUTES.sub(r"\1мин", _FOOTNOTE.sub("", text)))


def find_amounts(text: str) -> list[Amount]:
    amounts: list[Amount] = []
    for number in find_numbers(text):
        if amounts and (joined := _joined(amounts[-1], number, text)):
            amounts[-1] = joined
        else:
            amounts.append(Amount((number,), number.start, number.end))
    return amounts


def likely_mark(number: Quantity, text: str, kind: Kind) -> Mark:
    """For `1,234` or `3.350` where no other number of the field settles it."""
    if number.multiplier > 1:
        return "," if "," in number.digits else "."
    if "." in number.digits:
        return "," if number.unit in _DOT_GROUPING_CURRENCIES else "."
    is_fraction = kind in (Kind.DECIMAL, Kind.PERCENT) or (kind is not Kind.INTEGER and _CYRILLIC.search(text))
    return "," if is_fraction else "."


def _joined(amount: Amount, number: Quantity, text: str) -> Amount | None:
    first, gap = amount.parts[-1], text[amount.end : number.start]
    if _JOINED.fullmatch(gap) and _is_smaller_part(first, number):
        return Amount((*amount.parts, number), amount.start, number.end)
    is_score = _OUT_OF.fullmatch(gap) and number.digits in _SCALES and not (first.unit or number.unit)
    if is_score and (gap != "/" or first.digits != "1"):  # `1/5` may be a fifth
        return amount._replace(end=number.end)
    if amount.end == first.end and _RANGE_SIGN.fullmatch(gap) and _is_range(first, number, gap):
        if not first.unit:  # `3–5 тыс. ₽` says both once
            shares_multiplier = first.multiplier == 1 and _size(first) <= _size(number)
            first = first._replace(
                unit=number.unit, multiplier=number.multiplier if shares_multiplier else first.multiplier
            )
        return Amount((*amount.parts[:-1], first), amount.start, number.end)
    return None


def _is_smaller_part(first: Quantity, second: Quantity) -> bool:
    large, small = known_unit(first.unit), known_unit(second.unit)
    if not (large and small and large.measures == small.measures and large.measures in _ADDED_UP):
        return False
    # `8 кг 18 lb` says one weight twice: a part is a whole fraction of the unit before it.
    parts = large.size / small.size
    return parts > 1 and parts.denominator == 1 and second.digits.isdigit() and _size(second) < parts


def _is_range(first: Quantity, second: Quantity, gap: str) -> bool:
    """A bare hyphen also joins the parts of codes and scores, so there the numbers must rise."""
    if gap.strip() != "-" or first.unit or first.multiplier != second.multiplier:
        return True
    return _size(first) < _size(second) and not re.match(r"0\d", second.digits)


def _size(number: Quantity) -> Decimal:
    return to_decimal(number.digits, "") or Decimal(0)


def _likeliest(amounts: Sequence[Amount], text: str, unit: str) -> list[Amount]:
    """Those in the very unit, else in one that converts; of them, those that are not an aside in brackets."""
    if any(
        not first.unit and _SHARES_UNIT.fullmatch(text, first.end, second.start) for first, second in pairwise(amounts)
    ):
        return list(amounts)
    fitting = [amount for amount in amounts if unit and amount.unit == unit]
    fitting = fitting or [amount for amount in amounts if unit and convert(Decimal(1), amount.unit, unit) is not None]
    fitting = fitting or list(amounts)
    asides = [match.span() for match in _BRACKETS.finditer(text)]
    return [it for it in fitting if not any(start < it.start < end for start, end in asides)] or fitting


def _number(amount: Amount, text: str, type: ValueType, unit: str) -> Decimal:
    """The parts are added up in the smallest unit, so that the sum is rounded once."""
    total = Decimal(0)
    for part in amount.parts:
        mark = type.decimal_mark or (likely_mark(part, text, type.kind) if is_ambiguous(part.digits) else "")
        number = to_decimal(part.digits, mark)
        if number is None:
            raise GidError(say("“%(text)s” is not a number.", text=text))
        if part.multiplier > 1:
            number = Decimal(format((number * part.multiplier).normalize(), "f"))
        total += _converted(number, part.unit, amount.unit, text)
    if type.kind is Kind.MONEY and amount.unit and not is_currency(amount.unit):
        raise GidError(say("“%(text)s” is not a price.", text=text))
    return _converted(total, amount.unit, unit, text) if amount.unit else total


def _converted(number: Decimal, source: str, target: str, text: str) -> Decimal:
    converted = convert(number, source, target)
    if converted is None:
        raise GidError(say("“%(text)s” cannot be converted to %(unit)s.", text=text, unit=target))
    return converted
