"""The one number that a text states, in the field's unit."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from extraction.language.folding import respelled
from extraction.messages import GidError, say
from extraction.values.dates import MONTH_FOLLOWS
from extraction.values.numbers import Mark, is_ambiguous, to_decimal
from extraction.values.types import Kind, ValueType
from extraction.values.units import Quantity, canonical_unit, convert, find_numbers, is_currency, known_unit

_BRACKETS = re.compile(r"\([^()]*\)")
_RANGE_SIGN = re.compile(r"\.? ?(?:[-–—−…~±]|\.{2,3}|до|to) ?")
_OUT_OF = re.compile(r" ?/ ?| (?:из|out of|of) ")
_SHARES_UNIT = re.compile(r" ?(?:[-xх×*/:+,;…–—]|или|и|до|or|and|to)? ?")  # `10х20 мм`, `1/2 кг`
_SCALES = frozenset({"5", "10", "100"})
_JOINED = re.compile(r"\.?,? ?(?:и |and )?")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d):([0-5]\d)")
_ISO_DURATION = re.compile(r"P(?:(\d{1,4})D)?T(?:(\d{1,4})H)?(?:(\d{1,4})M)?(?:(\d{1,6})S)?")
_ORDINARY = re.compile(r"[$€]?[-+−]?[\d .,]+(?:[₽$€%]|руб\.?)?")  # most texts, which need no respelling
# Special ways to write an amount, each with its plain form.
_RESPELLINGS = tuple(
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"\[[^\[\]]{1,20}\]", ""),  # a footnote
        (r"(\d ?(?:ч|час|часа|часов|h)\.? ?[0-5]?\d)(?: ?[мm]\b|$)", r"\1 мин"),
        (r"(?<=\d) ?(?:руб\w*|р|₽)\.? ?(?=\d ?коп)", " ₽ 0"),
        (r"(?<=\d) ?(?:руб\w*|р|₽)\.? ?(\d\d) ?коп\w*\.?", r",\1 ₽"),
        (r"(?<=\d) ?т\.? ?(?:руб|р)\b\.?", " тыс. ₽"),
        (r"(?<=\d) ?д\.?(?= \d+ ?ч)", " дн"),
        (r"(?<=м)/c\b", "/с"),  # a Latin letter
        (r"\bминус (?=\d)", "−"),
        (r"(?<![\d,.+−–-])(\d[\d,.…–-]* ?(?:° ?[CС]?|градус\w*)) (?:мороза|ниже нуля)", r"−\1"),
    )
)
# After a number, a word that does not just link it to the rest of the line may be a unit that Gid does not know.
_OTHER_UNIT = re.compile(
    r" ?(?!(?:в|за|на|с|со|по|при|без|до|от|для|и|или|из|вместо|per|each|for|at|in|of|with|only|and|or|incl|excl)\b)"
    r"(?:[а-яё](?!\d)|[a-z]{2}|[A-Z]{3}\b|[\u20a0-\u20bf])"
)
_CALLED_ANYTHING = frozenset({"temperature", "people", "pages", "pieces"})  # «+5 ясно», «5000 жителей»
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
    amounts = [amount for amount in find_amounts(plain) if not MONTH_FOLLOWS.match(plain, amount.end)]
    if not amounts:
        raise GidError(say("There is no number in “%(text)s”.", text=text))
    if len(amounts) > 1:
        amounts = _likeliest(amounts, plain, unit)
    numbers = {_number(amount, plain, type, unit or amount.unit) for amount in amounts}
    if len(numbers) > 1:
        raise GidError(say("There are several numbers in “%(text)s”. Mark only the one that you need.", text=text))
    return numbers.pop()


def plain_form(text: str) -> str:
    """Without footnotes, and with the special ways to write a duration, a price or a frost spelt out."""
    if clock := _CLOCK.fullmatch(text):
        return clock.expand(r"\1 ч \2 мин \3 сек")
    if iso := _ISO_DURATION.fullmatch(text):
        return " ".join(f"{n} {unit}" for n, unit in zip(iso.groups(), ("дн", "ч", "мин", "сек"), strict=True) if n)
    text = respelled(text)
    for pattern, plain in () if _ORDINARY.fullmatch(text) else _RESPELLINGS:
        text = pattern.sub(plain, text)
    return text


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
        if amount.end > first.end:  # it belongs to the end of a range
            return amount._replace(end=number.end)
        parts = (part._replace(unit=part.unit or number.unit) for part in amount.parts)
        return Amount((*parts, number), amount.start, number.end)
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
    if not first.unit and first.multiplier > second.multiplier > 1:  # `1 млн 200 тыс.`
        return first.digits.isdecimal() and _size(second) * second.multiplier < first.multiplier
    large, small = known_unit(first.unit), known_unit(second.unit)
    if not (large and small and large.measures == small.measures and large.measures in _ADDED_UP):
        return False
    # `8 кг 18 lb` says one weight twice: a part is a whole fraction of the unit before it.
    parts = large.size / small.size
    return parts > 1 and parts.denominator == 1 and second.digits.isdecimal() and _size(second) < parts


def _is_range(first: Quantity, second: Quantity, gap: str) -> bool:
    """A bare hyphen also joins the parts of codes and scores, so there the numbers must rise."""
    if not first.unit and first.multiplier == 1 and second.multiplier > 1000 and _size(first) > _size(second):
        return False  # `от 800 до 1,2 млн` may start at 800 thousand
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
    if not amount.unit and _may_be_in_other_unit(text[amount.end :], unit):
        raise _unconvertible(text, unit)
    return _converted(total, amount.unit, unit, text) if amount.unit else total


def _may_be_in_other_unit(after: str, unit: str) -> bool:
    known = known_unit(unit)
    return known is not None and known.measures not in _CALLED_ANYTHING and bool(_OTHER_UNIT.match(after))


def _converted(number: Decimal, source: str, target: str, text: str) -> Decimal:
    # In a field of pressure, `745 мм` is short for `мм рт. ст.`
    converted = number if target.startswith(f"{source} рт") else convert(number, source, target)
    if converted is None:
        raise _unconvertible(text, target)
    return converted


def _unconvertible(text: str, unit: str) -> GidError:
    return GidError(say("“%(text)s” cannot be converted to %(unit)s.", text=text, unit=unit))
