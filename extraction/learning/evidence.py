"""What the class's unmarked pages say about a candidate: does it find the same kind of thing there?"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from operator import sub
from statistics import fmean
from typing import NamedTuple

from extraction.learning.anchors import Anchor
from extraction.learning.candidates import is_hidden
from extraction.learning.features import Features
from extraction.learning.hooks import kind_of
from extraction.learning.labels import Text, can_be_label, label_key, label_likeness, spaced, text_after, texts_before
from extraction.learning.scopes import Hit, Hits, Scope
from extraction.learning.shapes import Shape, difference, shape_of
from extraction.pages.text import tidy, visible_text
from extraction.pages.tree import Element, common_ancestor, lineage

SURROUNDING_LEVELS = 4
SAMPLED_VALUES = 6
SMOOTHING = 0.5  # added to the number of pages, so that one or two say less than twenty do
SHORT_LABEL_WORDS = 3
Kind = tuple[str, frozenset[str]]
_WORD = re.compile(r"[^\W\d]+")


class Usual(NamedTuple):
    """The field as it is on the marked pages."""

    texts: frozenset[str]
    shapes: frozenset[Shape]
    labels: frozenset[str]
    rival_labels: frozenset[str]  # of the rows beside its own
    label_strength: float  # how sure it is that those texts are labels
    captions: frozenset[str]  # the texts after it, where they are template
    is_interrupted: bool
    lines: frozenset[tuple[Kind, ...]]
    rivals: frozenset[Kind]  # of the elements around it that are something else: the price beside the old price
    wrappers: int  # how many ancestors hold nothing but the value


class Evidence:
    def __init__(self, others: Sequence[Scope]) -> None:
        self.others = others
        # Hundreds of candidates find the same few elements.
        self.usual = cache(self._usual)
        self._on_page = cache(self._compare)
        self._label = cache(_label_before)
        self._after = cache(text_after)
        self._is_hidden = cache(is_hidden)
        self._places = cache(_places)
        self._line = cache(_line)
        self._text = cache(visible_text)

    def features(self, usual: Usual, found: Sequence[Hits], *, many: bool) -> Features:
        """`found` is what the candidate finds in each of the other scopes."""
        totals: dict[str, float] = defaultdict(float)
        for scope, hits in zip(self.others, found, strict=True):
            for name, amount in self._on_page(usual, scope, hits, many) if hits else ():
                totals[name] += amount
        return tuple((name, total / (len(self.others) + SMOOTHING)) for name, total in totals.items())

    def growth(self, found: Sequence[Hits], marked_pages: int) -> Features:
        """Whether the several values on other pages are a list that had one member on the marked pages."""
        lists = [hits for hits in found if len({hit.text for hit in hits}) > 1]
        alike = [hits for hits in lists if self._are_a_list(hits)]
        return (
            ("several", 1),
            ("several_too_often", -marked_pages * math.log(1 - len(lists) / (len(found) + 2))),
            ("several_listed", max((list_likeness(hits[0].element) for hits in alike), default=0)),
            ("several_alike", bool(alike)),
            ("several_unlike", 1 - len(alike) / len(lists)),
        )

    def unlikeness(self, hits: Hits, models: Hits) -> float:
        """From 0 to 1: how far the hits are built otherwise than the models, beyond how those differ themselves."""
        lines = [self._line(hit.element) for hit in models[:SAMPLED_VALUES]]
        leeway = [max(_kind_difference(level[0], kind) for kind in level) for level in zip(*lines, strict=False)]
        # Two clicks on the second cell of two rows mean second cells.
        depth = len(lineage(models[0].element, common_ancestor(hit.element for hit in models))) - 2
        places = [set(level) for level in zip(*(self._places(hit.element, depth) for hit in models), strict=False)]

        def of(element: Element) -> float:
            line = self._line(element)
            built = min(max(map(sub, map(_kind_difference, line, it), leeway)) for it in lines)
            own = zip(self._places(element, depth), places, strict=False)
            return max(built, 0.5 * any(len(usual) == 1 and place not in usual for place, usual in own))

        return fmean(of(hit.element) for hit in hits[:: len(hits) // 30 + 1])

    def _usual(self, marked: tuple[tuple[Scope, Hits], ...]) -> Usual:
        labels = [label for scope, hits in marked if (label := self._label(hits[0].start, scope.top))]
        hits = [hit for _, found in marked for hit in found[: 3 * SAMPLED_VALUES]]
        keys = frozenset(label_key(label.raw) for label in labels)
        return Usual(
            frozenset(found[0].text for _, found in marked),
            frozenset(shape_of(hit.text) for hit in hits),
            keys,
            frozenset(key for label in labels for key in _labels_beside(label)),
            min(map(self._label_strength, labels)) / len(keys) if len(labels) == len(marked) else 0,
            frozenset(filter(None, (self._caption(scope, found) for scope, found in marked))),
            any(self._is_interrupted(scope, found) for scope, found in marked),
            frozenset(self._line(hit.element) for hit in hits),
            _rivals(hits),
            min(self._wrappers(found) for _, found in marked),
        )

    def _label_strength(self, label: Text) -> float:
        """A text that other pages have too is template; one that looks like a label may be an optional row's."""
        likeness = label_likeness(label)
        share = self._share_with(label)
        is_short = len(label.raw.split()) <= SHORT_LABEL_WORDS
        by_looks = likeness if is_short and (share or likeness >= 0.9) else 0
        if by_looks > 0.5:
            return 1
        return min(max(by_looks, share * (0.4 + likeness)), 1)

    def _share_with(self, text: Text) -> float:
        anchor = Anchor(str(text.owner.tag), label=spaced(text.raw))
        if not self.others or not can_be_label(text.raw) or ":" in anchor.tag:
            return 0
        return fmean(bool(scope.index.anchored(anchor)) for scope in self.others)

    def _caption(self, scope: Scope, hits: Hits) -> str:
        text = self._after(hits[0].element, scope.top) if len(hits) == 1 else None
        is_caption = text and label_likeness(text) < 0.9 and self._share_with(text) > 0.5
        return label_key(text.raw) if text and is_caption else ""

    def _is_interrupted(self, scope: Scope, hits: Hits) -> bool:
        """A label stands among the values, so the later ones are something else: translators after authors."""
        labels = (self._label(hit.start, scope.top) for hit in hits[1 : 2 * SAMPLED_VALUES])
        texts = " ".join(hit.text for hit in hits[: 2 * SAMPLED_VALUES])
        return any(label and label_likeness(label) >= 0.9 and tidy(label.raw) not in texts for label in labels)

    def _wrappers(self, hits: Hits) -> int:
        text = self._text(hits[0].element)
        if len(hits) > 1 or text != hits[0].text:
            return 0
        return sum(len(it) == 1 and self._text(it) == text for it in islice(hits[0].element.iterancestors(), 2))

    def _compare(self, usual: Usual, scope: Scope, hits: Hits, many: bool) -> Features:
        first, taken = hits[0], hits[:: len(hits) // SAMPLED_VALUES + 1] if many else hits[:1]
        label = self._label(first.start, scope.top)
        caption = self._after(first.element, scope.top) if usual.captions else None
        features = [
            ("found", 1.0),
            ("constant", first.text in usual.texts),
            ("other_label", self._label_difference(label, usual)),
            ("other_caption", bool(usual.captions) and not (caption and label_key(caption.raw) in usual.captions)),
            ("interrupted", many and not usual.is_interrupted and self._is_interrupted(scope, hits)),
            ("ambiguous", not many and any(hit.text != first.text for hit in hits)),
            ("partial", self._is_partial(hits if many else hits[:1], usual.wrappers)),
            ("found_hidden", self._is_hidden(first.element)),
        ]
        features += [(name, amount / len(taken)) for hit in taken for name, amount in self._differences(hit, usual)]
        return tuple(it for it in features if it[1])

    def _label_difference(self, label: Text | None, usual: Usual) -> float:
        key = label_key(label.raw) if label else ""
        if _is_among(key, usual.labels):
            return 0
        return 1 if key in usual.rival_labels else usual.label_strength

    def _differences(self, hit: Hit, usual: Usual) -> Iterator[tuple[str, float]]:
        names = ("other_characters", "other_pattern", "other_length")
        own, *around = min((list(map(_kind_difference, self._line(hit.element), it)) for it in usual.lines), key=sum)
        # «По запросу» in the price's own element is the answer. A path that avoids it finds another item's price.
        if own or any(around) or not _is_price_in_words(hit):
            yield from zip(names, difference(shape_of(hit.text), usual.shapes), strict=True)
        yield "other_element", own
        yield "foreign_element", own == 1
        yield "rival_element", own >= 0.5 and kind_of(hit.element) in usual.rivals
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


def list_likeness(element: Element) -> float:
    """How likely an element with a like sibling is to be one of a list of values."""
    if len(_WORD.findall(element.tail or "")) > SHORT_LABEL_WORDS:
        return 0.0  # in the middle of a sentence
    if next(element.iter("a", "li"), None) is not None or element.get("itemprop"):
        return 1.0
    return 0.5 if element.get("class") or element.tag == "span" else 0.0


def _is_price_in_words(hit: Hit) -> bool:
    is_words = len(hit.text.split()) <= SHORT_LABEL_WORDS and not any(map(str.isdigit, hit.text))
    return is_words and ":" not in hit.text and any("price" in name.lower() for name in kind_of(hit.element)[1])


def _labels_beside(label: Text) -> Iterator[str]:
    if label_likeness(label) > 0.5:
        for holder in islice(label.owner.iterancestors(), SURROUNDING_LEVELS):
            alike = (
                Text(it) for it in islice(holder.iter(str(label.owner.tag)), 100) if kind_of(it) == kind_of(label.owner)
            )
            yield from (label_key(it.raw) for it in alike if label_likeness(it) > 0.5)


def _rivals(hits: Sequence[Hit]) -> frozenset[Kind]:
    own = {it for hit in hits for it in (*hit.element.iter(), *hit.element.iterancestors())}
    holders = {it for hit in hits for it in islice(hit.element.iterancestors(), 2)}
    near = (it for holder in holders for it in islice(holder.iter("*"), 100) if it not in own)
    return frozenset(kind for kind in map(kind_of, near) if kind[1])


def _label_before(start: Text, top: Element) -> Text | None:
    """What stands before the page's main heading is the end of a menu, however like a label it looks."""
    heading = next((it for it in lineage(start.owner, top)[:SURROUNDING_LEVELS] if it.tag == "h1"), top)
    return next(texts_before(start, heading), None)


def _line(element: Element) -> tuple[Kind, ...]:
    return tuple(map(kind_of, islice((element, *element.iterancestors()), SURROUNDING_LEVELS)))


def _places(element: Element, levels: int) -> tuple[int, ...]:
    """Its place among the siblings of its kind, and those of its ancestors."""
    line = islice((element, *element.iterancestors()), max(levels, 0))
    return tuple([kind_of(it) for it in level.itersiblings(preceding=True)].count(kind_of(level)) for level in line)


@lru_cache(maxsize=20_000)
def _kind_difference(one: Kind, other: Kind) -> float:
    if one[0] != other[0]:
        return 1.0
    return len(one[1] ^ other[1]) / len(one[1] | other[1]) if one[1] != other[1] else 0.0


def _is_among(label: str, labels: frozenset[str]) -> bool:
    """«Автор» and «Авторы» are one label."""
    return label in labels or any(
        len(it) > 4 and abs(len(it) - len(label)) <= 3 and label.startswith(it[:-1]) for it in labels
    )
