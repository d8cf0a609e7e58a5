"""How much an address looks like those of a class, before its page is seen."""

from collections import defaultdict
from collections.abc import Iterable
from posixpath import splitext
from statistics import fmean
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from extraction.pages.page import site_of

LIKELY = 0.6  # also what a step of the right kind scores while one address is all there is to go by
UNLIKELY = 0.1


class Frame(NamedTuple):
    site: str
    depth: int
    parameters: tuple[str, ...]


class Shape(NamedTuple):
    """Addresses of one shape are expected to lead to pages of one class."""

    frame: Frame
    steps: tuple[str, ...]
    likeness: float


class Addresses:
    def __init__(self, members: Iterable[str]) -> None:
        by_frame: defaultdict[Frame, set[tuple[str, ...]]] = defaultdict(set)
        for frame, steps in map(_split, members):
            by_frame[frame].add(steps)
        self._slots = {frame: [_Slot(column) for column in zip(*rows, strict=True)] for frame, rows in by_frame.items()}

    def shape(self, url: str) -> Shape:
        frame, steps = _split(url)
        slots = self._slots.get(frame)
        if not slots:
            section = steps[:1] if len(steps) > 1 else ()
            return Shape(frame, (*section, *map(_kind, steps[len(section) :])), UNLIKELY)
        pairs = list(zip(slots, steps, strict=True))
        general = tuple(step if slot.is_fixed else _kind(step) for slot, step in pairs)
        return Shape(frame, general, max(UNLIKELY, fmean(slot.fit(step) for slot, step in pairs)))


class _Slot:
    """What the members have at one place in their addresses."""

    def __init__(self, column: tuple[str, ...]) -> None:
        self._values = set(column)
        self._kinds = set(map(_kind, column))
        self.is_fixed = len(column) > 1 and len(self._values) == 1

    def fit(self, step: str) -> float:
        if step in self._values:
            return 1
        if self.is_fixed or _kind(step) not in self._kinds:
            return 0
        return 1 if len(self._values) > 1 else LIKELY


def _split(url: str) -> tuple[Frame, tuple[str, ...]]:
    parts = urlsplit(url)
    path = [step for step in f"{parts.path}/{parts.fragment}".split("/") if step]
    query = dict(sorted(parse_qsl(parts.query, keep_blank_values=True)))
    return Frame(site_of(url), len(path), tuple(query)), (*path, *query.values())


def _kind(step: str) -> str:
    stem, ending = splitext(step)
    return ("*" if any(map(str.isalpha, stem)) else "#") + (ending if ending[1:].isalpha() else "")
