"""A page laid out as one text, so that any value's neighbours are a look-up away."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property, lru_cache
from itertools import accumulate
from math import log
from typing import NamedTuple

from lxml import etree

from extraction.language.folding import folded
from extraction.pages.page import Page
from extraction.pages.text import BLOCKS, HEADINGS, NEVER_SHOWN, tidy
from extraction.pages.tree import HIDDEN, Element
from extraction.reading.hints import hints_of
from extraction.records.grid import read_sheet, table_grid
from extraction.repair.metadata import Metadata

MAX_LABEL = 40
_NAMING = ("class", "id", "itemprop", "rel", "property", "role", "name")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}|[а-яё]{3,}")
_STEM = 6
_LINK_FOLDER = re.compile(r"(?:https?://[^/]+)?/([^/?#]+)/")
_ASIDE = frozenset({"<nav>", "<footer>", "<aside>", "menu", "related", "comments", "overlay"})
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_LABEL_TAGS = frozenset({"dt", "th", "label"})
_SHORT_VALUE = 80
_BESIDE = 40  # characters
_NEIGHBOURS = 4  # pieces of text to pass over in search of words


class Spot(NamedTuple):
    """One value: an element's text, a part of it, or an attribute."""

    element: Element
    text: str
    start: int  # in `Survey.text`
    end: int
    attribute: str = ""


Group = tuple[Spot, ...]


class Survey:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.spans: dict[Element, tuple[int, int]] = {}  # of every shown element, in document order
        self.pieces: list[Spot] = []  # the text nodes
        self._parts: list[str] = []
        self._length = 0
        self._walk(next(page.root.iter("body")))
        self.text = "".join(self._parts)
        self._piece_starts = [piece.start for piece in self.pieces]
        self._headings = [self.spot(it) for it in self.spans if it.tag in HEADINGS and self.spot(it).text]
        self._heading_starts = [heading.start for heading in self._headings]
        self._names: dict[Element, frozenset[str]] = {}
        self._asides: dict[Element, bool] = {}
        self._headers: dict[Element, dict[Element, str]] = {}

    def _walk(self, body: Element) -> None:
        walk = etree.iterwalk(body, events=("start", "end"))
        for event, element in walk:
            is_shown = element is body or (element.tag not in NEVER_SHOWN and element.get(HIDDEN) is None)
            if element.tag in BLOCKS:
                self._add(" ", element)
            if event == "end":
                if is_shown:
                    self.spans[element] = self.spans[element][0], self._length
                if element.tail and (parent := element.getparent()) is not None:
                    self._add(element.tail, parent)
            elif is_shown:
                self.spans[element] = self._length, self._length
                self._add(element.text or "", element)
            else:
                walk.skip_subtree()

    def _add(self, raw: str, owner: Element) -> None:
        if raw[:1].isspace() and self._parts and self._parts[-1] != " ":
            self._parts.append(" ")
            self._length += 1
        if text := tidy(raw):
            self.pieces.append(Spot(owner, text, self._length, self._length + len(text)))
            self._parts.append(text)
            self._length += len(text)
            if raw[-1].isspace():
                self._add(" ", owner)

    def spot(self, element: Element) -> Spot:
        start, end = self.spans.get(element, (0, 0))
        if start < end and self.text[start] == " ":
            start += 1
        if start < end and self.text[end - 1] == " ":
            end -= 1
        return Spot(element, self.text[start:end], start, end)

    def locate(self, element: Element, text: str, attribute: str = "") -> Spot:
        whole = self.spot(element)
        at = -1 if attribute else whole.text.find(text)
        start, end = (whole.start, whole.end) if at < 0 else (whole.start + at, whole.start + at + len(text))
        return Spot(element, text, start, end, attribute)

    def label(self, spot: Spot) -> tuple[str, bool]:
        """The nearest words before a value, and whether they are set as a label is."""
        last = bisect_left(self._piece_starts, spot.start)
        for piece in reversed(self.pieces[max(0, last - _NEIGHBOURS) : last]):
            text = piece.text[: spot.start - piece.start]
            if _has_words(text):
                label = label_in([text])
                has_colon = ":" in self.text[piece.start + len(text.rstrip()) - 1 : spot.start][:3]
                return label, bool(label) and (has_colon or self._is_caption(piece, spot))
        return "", False

    def _is_caption(self, piece: Spot, spot: Spot) -> bool:
        """A term, or the first half of a pair whose second half begins with the value."""
        chain = self.wrappers(piece)
        if any(element.tag in _LABEL_TAGS or "label" in self.names(element) for element in chain):
            return True
        pair = chain[-1].getparent()
        if pair is None or len(pair) != 2 or any(it.tag == "a" or it.tag in HEADINGS for it in chain):
            return False
        return pair[0] is chain[-1] and self.spot(pair[1]).start == spot.start and self._size(pair[1]) < _SHORT_VALUE

    def beside_numbers(self, spot: Spot) -> list[Spot]:
        """The other texts with digits that stand right by a value, nearest first."""
        first, last = (bisect_left(self._piece_starts, at) for at in (spot.start - _BESIDE, spot.end + _BESIDE))
        near = [it for it in self.pieces[first:last] if it.end <= spot.start or it.start >= spot.end]
        numbers = [it for it in near if len(it.text) < MAX_LABEL and any(map(str.isdigit, it.text))]
        return sorted(numbers, key=lambda it: max(spot.start - it.end, it.start - spot.end))

    def prose_share(self, group: Group) -> float:
        starts, sums = self._piece_starts, self._prose_sums
        inside = sum(sums[bisect_left(starts, it.end)] - sums[bisect_left(starts, it.start)] for it in group)
        return inside / (sums[-1] or 1)

    @cached_property
    def _prose_sums(self) -> list[int]:
        def is_prose(piece: Spot) -> bool:
            is_teaser = piece.element.tag in HEADINGS or next(piece.element.iterancestors("a"), None) is not None
            return not (is_teaser or piece.element.tag == "a" or self.is_aside(piece.element))

        return [
            0,
            *accumulate(len(it.text) if len(it.text) > _SHORT_VALUE and is_prose(it) else 0 for it in self.pieces),
        ]

    def follower(self, spot: Spot) -> str:
        first = max(0, bisect_right(self._piece_starts, spot.end) - 1)
        after = self.pieces[first : first + _NEIGHBOURS]
        return label_in([piece.text[max(0, spot.end - piece.start) :] for piece in after])

    def heading(self, spot: Spot) -> str:
        at = bisect_left(self._heading_starts, spot.start)
        return label_in([self._headings[at - 1].text]) if at else ""

    def column(self, spot: Spot) -> str:
        """The header above a value in a table."""
        cell = spot.element if spot.element.tag in ("td", "th") else next(spot.element.iterancestors("td", "th"), None)
        table = None if cell is None else next(cell.iterancestors("table"), None)
        if cell is None or table is None:
            return ""
        if table not in self._headers:
            sheet = read_sheet(table_grid(table))
            pairs = (pair for line in sheet.body for pair in zip(line, sheet.headers, strict=False))
            self._headers[table] = {it: header for it, header in pairs if it is not None}
        return label_in([self._headers[table].get(cell, "")])

    def wrappers(self, spot: Spot) -> list[Element]:
        """The elements that hold this value and nothing else, from the inside out."""
        inner, size = spot.element, len(self.spot(spot.element).text)
        while size and (same := [child for child in inner[:8] if self._size(child) == size]):
            inner = same[0]
        chain = [inner]
        for parent in inner.iterancestors():
            if self._size(parent) != size or parent.tag == "body":
                break
            chain.append(parent)
        return chain

    def _size(self, element: Element) -> int:
        start, end = self.spans.get(element, (0, 0))
        return end - start - (self.text[start] == " ") - (self.text[end - 1] == " ") if end - start > 1 else end - start

    def names(self, element: Element) -> frozenset[str]:
        """The words with which the site's authors named an element."""
        if element not in self._names:
            named = [value for key, value in element.items() if key in _NAMING or _is_test_hook(str(key), value)]
            if folder := _LINK_FOLDER.match(element.get("href", "")):
                named.append(folder[1])
            self._names[element] = _stems(" ".join(named))
        return self._names[element]

    def rarity(self, name: str) -> float:
        """From 1 for a name that one kind of element has, to 0 for one that most have."""
        return max(0.0, 1 - log(self._kinds_named[name] or 1) / log(60))

    def is_aside(self, element: Element) -> bool:
        chain = []
        for outer in (element, *element.iterancestors()):
            if outer in self._asides:
                break
            chain.append(outer)
        verdict = self._asides.get(outer, False)
        for inner in reversed(chain):
            # A wrapper of the whole page may be called anything.
            verdict = verdict or (self._size(inner) < len(self.text) / 2 and not _ASIDE.isdisjoint(hints_of(inner)))
            self._asides[inner] = verdict and inner in self.spans
            verdict = self._asides[inner]
        return verdict

    @cached_property
    def metadata(self) -> Metadata:
        return Metadata(self.page.root)

    @cached_property
    def origin(self) -> int:
        """Where the page's own content begins: at the heading that its title repeats."""

        def merit(heading: Spot) -> float:
            return (heading.element.tag == "h1") * 0.6 + self.metadata.roles_of([heading.text]).get("title", 0)

        best = max(self._headings[:100], key=merit, default=None)
        return best.start if best and merit(best) else 0

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset(label_in([piece.text.partition(": ")[0]]) for piece in self.pieces) - {""}

    @cached_property
    def _kinds_named(self) -> Counter[str]:
        return Counter(name for names in set(map(self.names, self.spans)) for name in names)


def _is_test_hook(attribute: str, value: str) -> bool:
    return attribute.startswith("data-") and len(value) < MAX_LABEL and " " not in value


@lru_cache(maxsize=8192)
def _stems(names: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s")[:_STEM] for word in _NAME_WORD.findall(names))


def _has_words(text: str) -> bool:
    return _TWO_LETTERS.search(text) is not None


def label_in(texts: list[str]) -> str:
    """Of the first text that has words, if it is short enough for a label."""
    text = next((text for text in texts if _has_words(text)), "")
    return _folded_label(text) if len(text) <= MAX_LABEL else ""


@lru_cache(maxsize=8192)
def _folded_label(text: str) -> str:
    return folded(text).strip(" :,.|·•—–-")
