"""A lesson is what the user's marks say about one field in one scope."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache

from extraction.learning.locate import as_written, comparable
from extraction.learning.marks import Mark
from extraction.learning.scopes import Hit, Hits, Scope
from extraction.learning.spots import (
    Spot,
    attribute_spot,
    leaving_out,
    own_texts,
    part_spots,
    text_node_spots,
    whole_spot,
)
from extraction.messages import Message, say
from extraction.pages.text import tidy, visible_text
from extraction.pages.tree import HIDDEN, Element
from extraction.specs.paths import IMAGE_ATTRIBUTES, attribute_text

_SHOWN_CHARACTERS = 60

_CACHED_CHARACTERS = 2000  # the cache outlives the pages, so it must not hold their whole texts
_cached_key = lru_cache(maxsize=4096)(comparable)


def key_of(text: str) -> str:
    return _cached_key(text) if len(text) <= _CACHED_CHARACTERS else comparable(text)


class Verdict(Enum):
    RIGHT = "right"
    SILENT = "silent"  # nothing was found where there is a value
    WRONG = "wrong"


@dataclass(frozen=True)
class Wanted:
    text: str
    spots: list[Spot]  # where it may be
    clicked: Element | None = None

    def is_met_by(self, hit: Hit) -> bool:
        return (self.clicked is None or hit.element is self.clicked) and key_of(hit.text) == key_of(self.text)


@dataclass(eq=False)
class Lesson:
    """With nothing wanted or excluded, it says that the scope has no value."""

    scope: Scope
    wanted: list[Wanted] = field(default_factory=list)
    excluded: frozenset[Element] = frozenset()
    is_complete: bool = True  # otherwise the wanted values are only examples from a list
    problem: Message | None = None  # why something that was marked is not among the wanted
    taken: frozenset[Element] = frozenset()  # clicked as other fields: a list that reaches them has gone too far

    def verdict(self, hits: Hits) -> Verdict:
        if any(map(self.excludes, hits if self.excluded else ())):
            return Verdict.WRONG
        if self.taken and any(hit.element in self.taken for hit in hits):
            return Verdict.WRONG
        if not self.wanted:
            return Verdict.WRONG if hits and self.is_complete else Verdict.RIGHT
        if not hits:
            return Verdict.SILENT
        return Verdict.RIGHT if self.is_within(hits) and not self.strays(hits) else Verdict.WRONG

    def is_within(self, hits: Hits) -> bool:
        """Whether every wanted value is among the hits."""
        if self.wanted and self.wanted[0].clicked is not None:
            return all(any(map(it.is_met_by, hits)) for it in self.wanted)
        found = Counter(key_of(hit.text) for hit in hits)
        return all(found[key] >= count for key, count in Counter(key_of(it.text) for it in self.wanted).items())

    def strays(self, hits: Hits) -> list[Hit]:
        """The hits that are known to be wrong."""
        keys = {key_of(it.text) for it in self.wanted}
        return [hit for hit in hits if self.excludes(hit) or (self.is_complete and key_of(hit.text) not in keys)]

    def excludes(self, hit: Hit) -> bool:
        if not self.excluded or any(hit.element is it.clicked for it in self.wanted):
            return False
        around = (hit.element, *hit.element.iterancestors(), *hit.element.iterdescendants())
        return not self.excluded.isdisjoint(around)


def lesson_from_texts(scope: Scope, texts: Sequence[str], excluded: frozenset[Element] = frozenset()) -> Lesson:
    spots = {text: scope.locator.spots(text) for text in dict.fromkeys(texts)}
    lost = [text for text in spots if not spots[text]]
    wanted = [_as_found(text, spots[text], scope) for text in texts if spots[text]]
    return Lesson(scope, wanted, excluded, not lost, _not_found(lost[0]) if lost else None)


def lesson_from_clicks(scope: Scope, marks: Iterable[Mark], excluded: frozenset[Element]) -> Lesson:
    wanted = [_clicked(scope, mark, excluded) for mark in dict.fromkeys(marks)]
    usable = [it for it in wanted if it.text and it.spots]
    problem = None
    if not all(it.text for it in wanted):
        problem = say("The marked element holds no value. Mark one with text, a link or an image.")
    elif len(usable) < len(wanted):
        problem = say("Nothing sets this part apart from the text around it. Mark a longer part, or the whole text.")
    return Lesson(scope, usable, excluded, not (wanted or excluded), problem)


def _not_found(text: str) -> Message:
    value = text[:_SHOWN_CHARACTERS]
    return say("“%(value)s” was not found on its page. Give the value as the page shows it.", value=value)


def _as_found(text: str, spots: list[Spot], scope: Scope) -> Wanted:
    """A link that was given as it is written in the markup will be read as an absolute one."""
    path = spots[0].takings[0].path
    hits = scope.take((spots[0].element,), path) if path.xpath.startswith("/@") else ()
    return Wanted(hits[0].text if hits else text, spots)


def _clicked(scope: Scope, mark: Mark, excluded: frozenset[Element]) -> Wanted:
    element = scope.page.nodes[mark.node]
    if mark.attribute:
        # A lazy image may have no `src` yet.
        names = (mark.attribute, *IMAGE_ATTRIBUTES) if mark.attribute in IMAGE_ATTRIBUTES else (mark.attribute,)
        name = next((it for it in names if it in dict(element.attrib)), "")
        text = attribute_text(element, name, scope.page) if name else ""
        return Wanted(text, [attribute_spot(element, name)], element)
    unwanted = {it for it in element.iterdescendants("*") if it.get(HIDDEN) is not None or it in excluded}
    whole, without = visible_text(element, unwanted), leaving_out(element, unwanted)
    dragged = tidy(mark.text)
    if not comparable(dragged) or comparable(dragged) == comparable(whole):
        return Wanted(whole, [whole_spot(element, without)], element)
    part = dragged if dragged in whole else as_written(whole, comparable(dragged)) or dragged
    spots = [spot for text in own_texts(element) if tidy(text.raw) == part for spot in text_node_spots(text)]
    return Wanted(part, [*spots, *part_spots(element, part, without)], element)
