"""What the class's unmarked pages say about a candidate: does it find the same kind of thing there?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from extraction.learning.anchors import Anchor
from extraction.learning.candidates import is_hidden
from extraction.learning.features import Features
from extraction.learning.hooks import kind_of
from extraction.learning.labels import Text, label_key, label_likeness, spaced, texts_before
from extraction.learning.routes import common_ancestor, lineage
from extraction.learning.scopes import Hit, Hits, Scope
from extraction.learning.shapes import Shape, difference, shape_of
from extraction.pages.text import visible_text
from extraction.pages.tree import Element

SURROUNDING_LEVELS = 4
SAMPLED_VALUES = 6
Kind = tuple[str, frozenset[str]]


class Usual(NamedTuple):
    """The field as it is on the marked pages."""

    texts: frozenset[str]
    shapes: frozenset[Shape]
    labels: frozenset[str]
    label_strength: float  # how sure it is that those texts are labels
    lines: frozenset[tuple[Kind, ...]]
    wrappers: int  # how many ancestors hold nothing but the value


class Evidence:
    def __init__(self, others: Sequence[Scope]) -> None:
        self.others = others
        # Hundreds of candidates find the same few elements.
        self.usual = cache(self._usual)
        self._on_page = cache(self._compare)
        self._label = cache(_label_before)
        self._line = cache(_line)
        self._text = cache(visible_text)

    def features(self, usual: Usual, found: Sequence[Hits], *, many: bool) -> Features:
        """`found` is what the candidate finds in each of the other scopes."""
        totals: dict[str, float] = defaultdict(float)
        for scope, hits in zip(self.others, found, strict=True):
            for name, amount in self._on_page(usual, scope, hits, many) if hits else ():
                totals[name] += amount
        # A page or two say less than twenty do.
        return tuple((name, total / (len(self.others) + 0.5)) for name, total in totals.items())

    def growth(self, found: Sequence[Hits]) -> Features:
        """Whether the several values on other pages are a list that had one member on the marked pages."""
        lists = [hits for hits in found if len({hit.text for hit in hits}) > 1]
        alike = [hits for hits in lists if self._are_a_list(hits)]
        are_links = any(next(hits[0].element.iter("a", "li"), None) is not None for hits in alike)
        return (
            ("several", 1),
            ("several_links", are_links),
            ("several_alike", bool(alike)),
            ("several_unlike", 1 - len(alike) / len(lists)),
        )

    def unlikeness(self, hits: Hits, models: Hits) -> float:
        """The share of the hits that are not built as any of the models is."""
        lines = {self._line(hit.element) for hit in models}
        sample = hits[:: len(hits) // 50 + 1]
        return fmean(min(max(map(_kind_difference, self._line(hit.element), it)) for it in lines) for hit in sample)

    def _usual(self, marked: tuple[tuple[Scope, Hits], ...]) -> Usual:
        labels = [label for scope, hits in marked if (label := self._label(hits[0].start, scope.top))]
        hits = [hit for _, found in marked for hit in found[: 3 * SAMPLED_VALUES]]
        keys = frozenset(label_key(label.raw) for label in labels)
        return Usual(
            frozenset(found[0].text for _, found in marked),
            frozenset(shape_of(hit.text) for hit in hits),
            keys,
            min(map(self._label_strength, labels)) / len(keys) if len(labels) == len(marked) else 0,
            frozenset(self._line(hit.element) for hit in hits),
            min(self._wrappers(found) for _, found in marked),
        )

    def _label_strength(self, label: Text) -> float:
        """A text that other pages have too is template; one that looks like a label may be an optional row's."""
        likeness = label_likeness(label)
        anchor = Anchor(str(label.owner.tag), label=spaced(label.raw))
        share = fmean([bool(scope.index.anchored(anchor)) for scope in self.others] or [0]) if likeness else 0
        return max(likeness if share else likeness / 2, share * (0.4 + likeness))

    def _wrappers(self, hits: Hits) -> int:
        text = self._text(hits[0].element)
        if len(hits) > 1 or text != hits[0].text:
            return 0
        return sum(len(it) == 1 and self._text(it) == text for it in islice(hits[0].element.iterancestors(), 2))

    def _compare(self, usual: Usual, scope: Scope, hits: Hits, many: bool) -> Features:
        first, taken = hits[0], hits[:: len(hits) // SAMPLED_VALUES + 1] if many else hits[:1]
        label = self._label(first.start, scope.top)
        features = [
            ("found", 1.0),
            ("constant", first.text in usual.texts),
            ("other_label", usual.label_strength * (not label or not _is_among(label_key(label.raw), usual.labels))),
            ("ambiguous", not many and any(hit.text != first.text for hit in hits)),
            ("partial", self._is_partial(hits if many else hits[:1], usual.wrappers)),
            ("found_hidden", is_hidden(first.element)),
        ]
        features += [(name, amount / len(taken)) for hit in taken for name, amount in self._differences(hit, usual)]
        return tuple(it for it in features if it[1])

    def _differences(self, hit: Hit, usual: Usual) -> Iterator[tuple[str, float]]:
        names = ("other_characters", "other_pattern", "other_length")
        yield from zip(names, difference(shape_of(hit.text), usual.shapes), strict=True)
        own, *around = min((list(map(_kind_difference, self._line(hit.element), it)) for it in usual.lines), key=sum)
        yield "other_element", own
        yield "other_surroundings", sum(around) / (SURROUNDING_LEVELS - 1)

    def _is_partial(self, hits: Hits, wrappers: int) -> bool:
        """What held only the value on the marked pages holds more words here."""
        holders = list(islice(hits[0].element.iterancestors(), wrappers))
        if not holders:
            return False
        found = sum(char.isalnum() for hit in hits for char in hit.text)
        return sum(map(str.isalnum, self._text(holders[-1]))) > found + 3 * (len(hits) - 1)

    def _are_a_list(self, hits: Hits) -> bool:
        holder = common_ancestor(hit.element for hit in hits)
        is_close = all(len(lineage(hit.element, holder)) <= 3 for hit in hits)
        return is_close and self.unlikeness(hits, hits[:1]) < 0.2


def _label_before(start: Text, top: Element) -> Text | None:
    return next(texts_before(start, top), None)


def _line(element: Element) -> tuple[Kind, ...]:
    return tuple(map(kind_of, islice((element, *element.iterancestors()), SURROUNDING_LEVELS)))


def _kind_difference(one: Kind, other: Kind) -> float:
    if one[0] != other[0]:
        return 1.0
    return len(one[1] ^ other[1]) / len(one[1] | other[1]) if one[1] != other[1] else 0.0


def _is_among(label: str, labels: frozenset[str]) -> bool:
    """«Автор» and «Авторы» are one label."""
    return label in labels or any(
        len(it) > 4 and abs(len(it) - len(label)) <= 3 and label.startswith(it[:-1]) for it in labels
    )
