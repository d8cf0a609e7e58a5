"""Candidate paths for a field, from its lessons."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from extraction.learning.features import Features, score
from extraction.learning.hooks import hooks_of, kind_of
from extraction.learning.labels import label_likeness, name_likeness, texts_before
from extraction.learning.lessons import Lesson
from extraction.learning.lists import alignments, filters_for, ways_to_all
from extraction.learning.scopes import Elements, Hits, Scope, Way
from extraction.learning.spots import Spot, Taking, split_spots
from extraction.learning.ways import Ways
from extraction.pages.appearance import is_undisplayed
from extraction.pages.tree import HIDDEN, Element, common_ancestor
from extraction.specs.syntax import LITERAL

MAX_SPOTS = 14  # of one value on one page
MAX_STRAYS = 40  # a way that reaches more elements is not a way to one value
MAX_FILTERED = 12
SHORTEST_SPELLED = 4  # a shorter value may be inside an attribute by chance
FURNITURE_TAGS = frozenset({"nav", "footer", "aside", "select", "button", "head"})
FURNITURE = re.compile(r"crumb|menu|\bnav|footer|sidebar|related|similar|recommend|modal|popup|share", re.IGNORECASE)


class Candidate(NamedTuple):
    way: Way
    taking: Taking
    place: Features  # of the spot that it was made from

    @property
    def features(self) -> Features:
        return self.way.features + self.taking.features + self.place

    def hits(self, scope: Scope) -> Hits:
        return scope.take(scope.reach(self.way), self.taking.path)


def candidates_from(lesson: Lesson, name: str) -> Iterator[Candidate]:
    """Each finds all that the lesson wants, and perhaps more."""
    scope, ways = lesson.scope, Ways(lesson.scope, name)
    if len(lesson.wanted) == 1:
        placed = [(spot, _place(spot, scope, name)) for spot in lesson.wanted[0].spots[:200]]
        placed.sort(key=lambda it: -score(it[1] + it[0].takings[0].features))
        groups = [[spot] for spot, _ in placed[:MAX_SPOTS]]
    else:
        groups = alignments(lesson.wanted, scope.page)
        holder = common_ancestor(spot.element for spot in groups[0])
        groups += [[spot] for spot in split_spots(holder, [it.text for it in lesson.wanted])]
    for spots in groups:
        place = _place(spots[0], scope, name)
        elements = {spot.element for spot in spots}
        for way in ways_to_all(ways, spots):
            reached = scope.reach(way)
            if elements.issubset(reached) and _is_narrow(reached, elements, lesson):
                features = (*place, ("spells_value", 1)) if _spells_value(way, lesson) else place
                yield from (Candidate(way, taking, features) for taking in _takings(spots))


def filtered(candidates: list[Candidate], lessons: Sequence[Lesson]) -> Iterator[Candidate]:
    """Those that find too much, with filters that leave the strays out."""
    groups: dict[tuple[tuple[Elements, ...], Taking], list[Candidate]] = {}
    for candidate in candidates:
        reached = tuple(lesson.scope.reach(candidate.way) for lesson in lessons)
        groups.setdefault((reached, candidate.taking), []).append(candidate)
    tried = 0
    for (reached, taking), group in sorted(groups.items(), key=lambda it: sum(map(len, it[0][0]))):
        kept, strays = _sorted_out(reached, taking, lessons)
        if not strays or not kept:
            continue
        if found := filters_for(reached, kept, strays):
            for it in group:
                yield it._replace(way=it.way._replace(filters=found[0], features=it.way.features + found[1]))
        if (tried := tried + 1) == MAX_FILTERED:
            return


def is_hidden(element: Element) -> bool:
    return any(it.get(HIDDEN) is not None or is_undisplayed(it) for it in (element, *element.iterancestors()))


def _spells_value(way: Way, lesson: Lesson) -> bool:
    hook = way.anchor.hook if way.anchor else None
    written = LITERAL.findall(way.xpath(hook.test if hook else ""))
    return len(value := lesson.wanted[0].text) >= SHORTEST_SPELLED and any(value in it for it in written)


def _is_narrow(reached: Elements, wanted: set[Element], lesson: Lesson) -> bool:
    """Reading the texts of all that a way reaches is costly, so a plainly wrong way is dropped before that."""
    if len(reached) <= MAX_STRAYS + 10 * (len(lesson.wanted) - 1):
        return True
    if lesson.is_complete or len(lesson.wanted) == 1:
        return False
    classes = [kind_of(element)[1] for element in wanted]
    sample = [kind_of(element)[1] for element in reached[:: len(reached) // MAX_STRAYS]]
    return sum(words in classes or any(words & it for it in classes) for words in sample) > len(sample) / 2


def _sorted_out(
    reached: Sequence[Elements], taking: Taking, lessons: Sequence[Lesson]
) -> tuple[set[Element], set[Element]]:
    kept, strays = set(), set()
    for lesson, elements in zip(lessons, reached, strict=True):
        if not lesson.is_within(lesson.scope.take(elements, taking.path)):
            continue  # another layout
        taken = {element: lesson.scope.take((element,), taking.path) for element in elements}
        wrong = set(lesson.strays(tuple(hit for hits in taken.values() for hit in hits)))
        for element, hits in taken.items():
            if not wrong.isdisjoint(hits):
                strays.add(element)
            elif hits and (lesson.is_complete or any(it.is_met_by(hit) for it in lesson.wanted for hit in hits)):
                kept.add(element)
    return kept, strays


def _takings(spots: list[Spot]) -> list[Taking]:
    """Those of the first spot, leaving out what any of the spots leaves out."""
    without = tuple(dict.fromkeys(xpath for spot in spots for xpath in spot.takings[0].path.without))
    return [it._replace(path=replace(it.path, without=without)) if without else it for it in spots[0].takings]


def _place(spot: Spot, scope: Scope, name: str) -> Features:
    """How much a place looks like the home of a field with this name."""
    line = [spot.element, *spot.element.iterancestors()][:-2]
    label = next(texts_before(spot.start, scope.top), None)
    taking = spot.takings[0].path
    texts = [taking.after, label.raw[:200] if label else ""]
    words = " ".join(f"{it.get('class', '')} {it.get('id', '')}" for it in line[:6])
    return (
        *spot.features,
        ("heading", any(it.tag == "h1" for it in line[:3]) and not (taking.after or taking.piece)),
        ("named_label", max(name_likeness(name, text) for text in texts) ** 2),
        ("named_hook", any(name_likeness(name, hook.value) for it in line[:3] for hook in hooks_of(it))),
        ("marked_up", any(it.get("itemprop") for it in line[:2])),
        ("labelled", label_likeness(label) if label else 0),
        ("in_furniture", any(it.tag in FURNITURE_TAGS for it in line) or bool(FURNITURE.search(words))),
        ("hidden", is_hidden(spot.element)),
        ("lateness", scope.page.node_ids[spot.element] / len(scope.page.nodes) if scope.is_page else 0),
    )
