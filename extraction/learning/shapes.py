"""How far one text is written like another."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

_RUNS = re.compile(r"(?P<digits>\d(?:[\d\s.,]*\d)?)|(?P<words>[^\W\d_](?:[^\W\d_]|[\s.,'’-])*)|\s+")


class Shape(NamedTuple):
    digits: float  # their share of the letters and digits
    pattern: str  # «9a» for «8,3 кг»
    length: float  # a logarithm


class Difference(NamedTuple):
    """Each is from 0 to 1."""

    characters: float
    pattern: float
    length: float


def shape_of(text: str) -> Shape:
    return _shape(text[:200], len(text))


@lru_cache(maxsize=20_000)
def _shape(start: str, length: int) -> Shape:
    digits, letters = sum(map(str.isdigit, start)), sum(map(str.isalpha, start))
    pattern = _RUNS.sub(lambda run: {"digits": "9", "words": "a"}.get(run.lastgroup or "", ""), start)
    return Shape(digits / max(digits + letters, 1), pattern[:4], math.log(length + 3))


def difference(shape: Shape, usual: frozenset[Shape]) -> Difference:
    return Difference(
        min(max(abs(shape.digits - it.digits), (bool(shape.digits) != bool(it.digits)) / 2) for it in usual),
        all(shape.pattern != it.pattern for it in usual),
        min(max(min(abs(shape.length - it.length) for it in usual) - 0.4, 0) / 1.5, 1),
    )
