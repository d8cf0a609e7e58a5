"""Values given as text, found in their page. A text may stand in several places; the learner chooses among them."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from lxml import etree

from extraction.learning.hooks import kind_of
from extraction.learning.labels import Text
from extraction.learning.marks import Example, Marking
from extraction.learning.spots import (
    Spot,
    attribute_spot,
    leaving_out,
    part_spots,
    text_node_spots,
    trimmed,
    whole_spot,
)
from extraction.pages.page import Page
from extraction.pages.text import NEVER_SHOWN, tidy, visible_text
from extraction.pages.tree import Element, common_ancestor, lineage
from extraction.specs.paths import IMAGE_ATTRIBUTES, LINK_ATTRIBUTES, attribute_text

MAX_OCCURRENCES = 2000
MAX_PARTS = 6
MAX_WRAPPERS = 3
MAX_EXTRA_CHARACTERS = 300  # around a value that is a part of a text
VALUE_ATTRIBUTES = frozenset({"title", "alt", "content", "datetime", "value", "aria-label", "href", "src", "poster"})


def example_from_texts(page: Page, fields: dict[str, list[str]]) -> Example:
    """An empty list says that the page has no such value."""
    return Example(page, {name: Marking(texts=tuple(filter(comparable, texts))) for name, texts in fields.items()})


def comparable(text: str) -> str:
    """People who copy a value disagree about its spaces, its case and a separator at its end."""
    return _squeezed(text).strip(":|")


def _squeezed(text: str) -> str:
    return tidy(unicodedata.normalize("NFKC", text)).casefold().replace(" ", "")


class Locator:
    """All the text under one element as one string, so that a value is found however tags divide it."""

    def __init__(self, page: Page, top: Element) -> None:
        self._page, self._top = page, top
        self._texts: list[Text] = []
        self._starts: list[int] = []
        self._spans: dict[Element, tuple[int, int]] = {}
        parts, length = [], 0
        walk = etree.iterwalk(top, events=("start", "end"))
        for event, element in walk:
            start = length if event == "start" else self._spans[element][0]
            self._spans[element] = (start, length)
            text = Text(element, event == "end")
            if event == "start" and element.tag in NEVER_SHOWN:
                walk.skip_subtree()
            elif (raw := text.raw) and not raw.isspace() and text != (top, True) and (part := _squeezed(raw)):
                self._texts.append(text)
                self._starts.append(length)
                parts.append(part)
                length += len(part)
        self._flat = "".join(parts)

    def spots(self, value: str) -> list[Spot]:
        wanted = comparable(value)
        whole: list[Spot] = []
        holders: dict[Element, None] = {}
        for first, last in islice(self._occurrences(wanted), MAX_OCCURRENCES):
            element = first.owner if first == last else common_ancestor((first.owner, last.owner))
            if self._text_of(element) == wanted:
                whole += self._with_wrappers(element, value)
            elif first == last and comparable(first.raw) == wanted:
                whole += [trimmed(spot, tidy(first.raw), value) for spot in text_node_spots(first)]
            elif len(self._text_of(element)) <= len(wanted) + MAX_EXTRA_CHARACTERS or first != last:
                holders[element] = None
        shortest = sorted(holders, key=lambda element: len(self._text_of(element)))[: 4 * MAX_PARTS]
        parts = list(islice((spot for element in shortest for spot in _parts(element, wanted)), MAX_PARTS))
        return whole + parts if whole else parts + self._in_attributes(wanted) or list(self._with_gaps(wanted))

    def _occurrences(self, wanted: str) -> Iterator[tuple[Text, Text]]:
        """The first and the last text of each."""
        at = self._flat.find(wanted)
        while at >= 0:
            first, last = (bisect_right(self._starts, place) - 1 for place in (at, at + len(wanted) - 1))
            yield self._texts[first], self._texts[last]
            at = self._flat.find(wanted, at + 1)

    def _text_of(self, element: Element) -> str:
        start, end = self._spans[element]
        return self._flat[start:end].strip(":|")

    def _with_wrappers(self, element: Element, value: str) -> Iterator[Spot]:
        """On another page, the value may fill more of an element that here holds nothing else."""
        wanted = self._text_of(element)
        for level, holder in enumerate(islice((element, *element.iterancestors()), MAX_WRAPPERS)):
            if holder not in self._spans or self._text_of(holder) != wanted:
                return
            text = visible_text(holder)
            other_case = tidy(value).replace(" ", "") not in text.replace(" ", "")
            yield trimmed(whole_spot(holder), text, value)._replace(
                features=(("wrapper", level), ("other_case", other_case))
            )

    @cached_property
    def _attributes(self) -> dict[str, list[tuple[Element, str]]]:
        found: dict[str, list[tuple[Element, str]]] = {}
        for element in self._top.iter("*"):
            for name, raw in element.items():
                if name in VALUE_ATTRIBUTES or (name.startswith("data-") and not name.startswith("data-gid")):
                    is_link = name in LINK_ATTRIBUTES or name in IMAGE_ATTRIBUTES
                    for text in {raw, attribute_text(element, name, self._page) if is_link else raw}:
                        found.setdefault(comparable(text[:2000]), []).append((element, name))
        return found

    def _in_attributes(self, wanted: str) -> list[Spot]:
        return [attribute_spot(element, name) for element, name in self._attributes.get(wanted, [])]

    def _with_gaps(self, wanted: str) -> Iterator[Spot]:
        """The value is an element's text less some descendants: a footnote, or the same in other units."""
        starts = (first.owner for first, _ in islice(self._occurrences(wanted[:2]), MAX_OCCURRENCES))
        for element in dict.fromkeys(it for start in starts for it in lineage(start, self._top)[:3]):
            text = self._text_of(element)
            letters = iter(text)
            if len(text) > 2 * len(wanted) + MAX_EXTRA_CHARACTERS or not all(char in letters for char in wanted):
                continue
            inner = list(element.iterdescendants("*"))
            for kind in dict.fromkeys(map(kind_of, inner)):
                unwanted = {it for it in inner if kind_of(it) == kind}
                if comparable(visible_text(element, unwanted)) == wanted:
                    yield whole_spot(element, leaving_out(element, unwanted))


def as_written(text: str, wanted: str) -> str:
    """The piece of a text that is comparable to `wanted` and breaks no word or number; empty if there is none."""
    places = [place for place, char in enumerate(text) for _ in _squeezed(char)]
    flat = "".join(map(_squeezed, text))
    at = flat.find(wanted)
    while at >= 0:
        start, end = places[at], places[at + len(wanted) - 1] + 1
        if not _is_unbroken(text, start) and not _is_unbroken(text, end):
            return text[start:end]
        at = flat.find(wanted, at + 1)
    return ""


def _is_unbroken(text: str, place: int) -> bool:
    pair = text[max(place - 1, 0) : place + 1]
    return len(pair) == 2 and (pair.isalpha() or pair.isdigit())


def _parts(element: Element, wanted: str) -> Iterator[Spot]:
    if part := as_written(visible_text(element), wanted):
        yield from part_spots(element, part)
        inner = [it for it in element if not _squeezed(visible_text(it)) or _squeezed(visible_text(it)) not in wanted]
        if inner and comparable(visible_text(element, inner)) == wanted:
            yield whole_spot(element, leaving_out(element, inner))
