"""Units: their canonical spellings, conversions, and numbers with units inside a text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from extraction.values.numbers import NUMBER, multiplier_at
from extraction.values.unit_names import ALSO_WORDS, CURRENCY_NAMES, NOUN_ENDINGS, UNIT_NAMES

_ZERO_POINTS = {"°F": 32}
_CONVERTED_DIGITS = 6
_LONGEST_SPELLING = 28
_IGNORED = re.compile(r"[\s.·⋅*∙]")
_TOKEN = re.compile(r"[\s.·⋅*∙]*([^\W\d]+|\d+|\S)")
_PER = re.compile(r"\.?\s?/\s?|\.? (?:в|за|per) ")
_CURRENCY_BEFORE = re.compile(r"(?:\b[A-Z]{1,2}\$|[$€£¥₽₴₸₹₺]|\b[A-Z]{3})\s?$")
_WORD_FOLLOWS = re.compile(r"\s+\w")
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_YEAR_WORD = re.compile(r"\s?(?:гг?\.|гг\b|год)")


class Unit(NamedTuple):
    name: str
    measures: str
    size: Fraction


class Quantity(NamedTuple):
    """A number as it is written, with what stands around it."""

    start: int
    end: int
    digits: str  # with its sign and separators: only the field's format tells what `3.350` is
    multiplier: int
    unit: str  # canonical, or empty

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


def canonical_unit(text: str) -> str:
    """`руб.` is `₽`, and `m/s` is `м/с`. A unit that Gid does not know stays as it was typed."""
    unit = known_unit(text)
    return unit.name if unit else " ".join(text.split())


@lru_cache(maxsize=1024)
def known_unit(text: str) -> Unit | None:
    unit, length = _unit_at(text)
    return None if text[length:].strip(". ") else unit


def is_currency(unit: str) -> bool:
    """A price for a kilogram is money too."""
    return unit.partition("/")[0] in CURRENCY_NAMES


def convert(number: Decimal, source: str, target: str) -> Decimal | None:
    """None where the units measure different things. `₽/кг` into `₽` is the price as it is written."""
    if source == target:
        return number
    old, new = known_unit(source), known_unit(target)
    if old is None or new is None:
        return None
    if old.measures != new.measures:
        return number if is_currency(new.name) and old.name.startswith(new.name + "/") else None
    exact = (Fraction(number) - _ZERO_POINTS.get(old.name, 0)) * old.size / new.size + _ZERO_POINTS.get(new.name, 0)
    result = Decimal(exact.numerator) / exact.denominator
    digits = max(_CONVERTED_DIGITS, len(number.as_tuple().digits), result.adjusted() + 1)
    return Decimal(format(Decimal(f"{result:.{digits}g}").normalize(), "f"))


def find_quantities(text: str) -> Iterator[Quantity]:
    """The numbers in a sentence that have a unit or a currency."""
    return (found for found in find_numbers(text) if found.unit)


def find_numbers(text: str) -> Iterator[Quantity]:
    position = 0
    while match := NUMBER.search(text, position):
        start, end = match.span()
        digits = match[0]
        currency, start = _currency_before(text, start, position)
        if currency and start > position and text[start - 1] in "-−" and not text[: start - 1][-1:].isalnum():
            start, digits = start - 1, "-" + digits
        multiplier, end = multiplier_at(text, end, of_money=bool(currency))
        unit, length = _unit_at(text[end : end + _LONGEST_SPELLING])
        if _YEAR.fullmatch(digits) and _YEAR_WORD.match(text, end):
            unit = None
        if unit and (not currency or is_currency(unit.name)) and not _opens_next_price(text, end + length, currency):
            currency, end = unit.name, end + length
        yield Quantity(start, end, digits, multiplier, currency)
        position = end


def _opens_next_price(text: str, end: int, currency: str) -> bool:
    """In `$5 $7` the second sign belongs to the second number."""
    return bool(currency) and text[end : end + 2].strip()[:1].isdigit()


def _currency_before(text: str, start: int, earliest: int) -> tuple[str, int]:
    match = _CURRENCY_BEFORE.search(text, max(earliest, start - 4), start)
    unit = known_unit(match[0]) if match else None
    return (unit.name, match.start()) if match and unit and is_currency(unit.name) else ("", start)


@lru_cache(maxsize=4096)
def _unit_at(text: str) -> tuple[Unit | None, int]:
    """The unit that a text begins with, and how many characters it takes."""
    unit, end = _plain_unit_at(text)
    if unit and (per := _PER.match(text, end)):
        divisor, length = _plain_unit_at(text[per.end() :])
        if not divisor and per[0] == "/":  # in «м/с при порывах» the «с» is no preposition
            divisor, length = _plain_unit_at(text[per.end() :].partition(" ")[0])
        if divisor:
            name, measures = f"{unit.name}/{divisor.name}", f"{unit.measures}/{divisor.measures}"
            return Unit(name, measures, unit.size / divisor.size), per.end() + length
    return unit, end


def _plain_unit_at(text: str) -> tuple[Unit | None, int]:
    if text.startswith("."):  # the sentence has ended
        return None, 0
    exact, folded = _spellings()
    found: tuple[Unit | None, int] = (None, 0)
    spelling = ""
    for token in _TOKEN.finditer(text):
        if token[1].isdigit() and token[0] != token[1]:  # `м2` is a unit, `м 2` is not
            break
        spelling += token[1]
        if spelling in ALSO_WORDS and _WORD_FOLLOWS.match(text, token.end()):
            continue
        if unit := exact.get(spelling) or folded.get(spelling.lower()):
            found = unit, token.end()
    return found


@cache
def _spellings() -> tuple[dict[str, Unit], dict[str, Unit]]:
    """Those whose case matters, and the others in lower case."""
    exact: dict[str, Unit] = {}
    folded: dict[str, Unit] = {}
    currencies = {name: ((name, "1", others),) for name, others in CURRENCY_NAMES.items()}
    for measures, units in (UNIT_NAMES | currencies).items():
        for name, size, others in units:
            unit = Unit(name.lstrip("="), measures, Fraction(size))
            exact[_IGNORED.sub("", unit.name)] = unit
            for spelling in filter(None, (name, *others.split("|"))):
                stem = _IGNORED.sub("", spelling)
                if stem.startswith("="):
                    exact[stem[1:]] = unit
                else:
                    endings = NOUN_ENDINGS if spelling.endswith("*") else ("",)
                    folded.update({stem.lower() + ending: unit for ending in endings})
    return exact, folded
