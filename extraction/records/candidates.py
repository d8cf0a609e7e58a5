"""Sets of elements that might be a list: like siblings, like cousins, and repeating runs of siblings."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import reduce
from itertools import pairwise
from operator import and_
from typing import NamedTuple

from extraction.pages.tree import Element
from extraction.records.measures import Masses, likeness
from extraction.records.repeats import maximal_repeats
from extraction.records.steps import classes_of, common_names, spread
from extraction.records.tables import holds_data
from extraction.specs.rows import Record, sibling_records

LEAST_SHARE = 0.015  # of the page's text: a smaller part is not searched
ALIKE = 0.4
SHARED_CLASS = 0.25  # added to the likeness of two elements that share a class, or taken away if they do not
KINDS_PER_TAG = 5
LONGEST_SPAN = 12

_ADVERT = re.compile(
    r"(?<![a-z])(?:ads?|adv|adverti[sz]\w*|adsense|adfox|adsbygoogle|banner|sponsor\w*|reklama)(?![a-z])"
)


class Candidate(NamedTuple):
    firsts: tuple[Element, ...]
    span: int = 1

    def records(self) -> list[Record]:
        return sibling_records(list(self.firsts), self.span)


def find_candidates(top: Element, masses: Masses, least_count: int) -> list[Candidate]:
    least_text = max(1, LEAST_SHARE * masses[top].text)
    found = [
        *_from_the_top(top, masses, least_text, least_count),
        *_by_class(top, masses, least_text, least_count),
        *_tables(top, masses, least_text),
    ]
    return [candidate for candidate in dict.fromkeys(found) if len(candidate.firsts) >= least_count]


def _from_the_top(top: Element, masses: Masses, least_text: float, least_count: int) -> Iterator[Candidate]:
    """Like elements are searched together, so the cards in all the rows of a grid make one list."""
    pending = [[top]]
    while pending:
        parents = pending.pop()
        kinds = _kinds([child for parent in parents for child in parent if child in masses], masses)
        for kind in kinds:
            if _text_of(kind, masses) >= least_text:
                pending.append(kind)
                yield from _groups(kind, masses, least_text)
        tokens = {element: number for number, kind in enumerate(kinds) for element in kind}
        for parent in parents:
            if len(parent) > least_count and masses[parent].text >= least_text:
                yield from _runs(parent, tokens, masses, least_count)


def _groups(kind: list[Element], masses: Masses, least_text: float) -> Iterator[Candidate]:
    families: dict[Element | None, list[Element]] = defaultdict(list)
    for element in kind:
        families[element.getparent()].append(element)
    if len(families) < len(kind):  # an only child is the same list as its parent
        for group in (kind, *families.values()):
            if _text_of(group, masses) >= least_text:
                yield Candidate(tuple(_without_odd_ends(group, masses)))


def _without_odd_ends(group: list[Element], masses: Masses) -> list[Element]:
    """A header or a footer may be built like the records, but it lacks what every one of them has."""
    if len(group) < 5:
        return group
    inner = [masses[element] for element in spread(group[1:-1], 30)]
    linked, core = all(mass.links for mass in inner), reduce(and_, (mass.shape for mass in inner))
    classes = set(classes_of(group[1]))

    def is_odd(element: Element) -> bool:
        if not classes.isdisjoint(classes_of(element)):
            return False
        return (linked and not masses[element].links) or likeness(core, core & masses[element].shape) < 0.6

    return group[is_odd(group[0]) : len(group) - is_odd(group[-1])]


def _by_class(top: Element, masses: Masses, least_text: float, least_count: int) -> Iterator[Candidate]:
    """Records of one class at different depths, as when the first few are wrapped apart."""
    classed: dict[tuple[object, str], list[Element]] = defaultdict(list)
    for element in top.iterfind(".//*[@class]"):
        if element in masses and masses[element].size > 2 and (names := classes_of(element)):
            classed[element.tag, names[0]].append(element)
    for elements in classed.values():
        if len(elements) < least_count or _text_of(elements, masses) < least_text:
            continue
        kind = _kinds(elements, masses)[0]
        lines = [list(element.iterancestors()) for element in spread(kind, 30)]
        members = set(kind)
        if len({len(line) for line in lines}) > 1 and all(map(members.isdisjoint, lines)):
            yield Candidate(tuple(kind))


def _tables(top: Element, masses: Masses, least_text: float) -> Iterator[Candidate]:
    """Under headers, rows are a list however unlike they are, as those of a sideways table always are."""
    for table in top.iter("table"):
        if table in masses and masses[table].text >= least_text and holds_data(table):
            yield Candidate(tuple(row for row in table.iterfind("*/tr") if row in masses))


def _kinds(elements: list[Element], masses: Masses) -> list[list[Element]]:
    """Elements grouped by tag, then by what they hold."""
    by_tag: dict[object, list[Element]] = defaultdict(list)
    for element in elements:
        if masses[element].text or masses[element].images:
            by_tag[element.tag].append(element)
    kinds = []
    for rest in by_tag.values():
        for _ in range(KINDS_PER_TAG):
            if len(rest) < 2:
                break
            kind = _largest_kind(rest, masses)
            kinds.append(kind)
            taken = set(kind)
            rest = [element for element in rest if element not in taken]
        kinds.extend([element] for element in rest)
    return kinds


def _largest_kind(elements: list[Element], masses: Masses) -> list[Element]:
    looks = [(masses[element].shape, classes_of(element)) for element in elements]
    counts = Counter(looks)
    usual = counts.most_common(12)
    centre = max(usual, key=lambda it: sum(count * _closeness(it[0], look) for look, count in usual))[0]
    near = {look for look in counts if _closeness(centre, look) >= ALIKE}
    kind = [element for element, look in zip(elements, looks, strict=True) if look in near]
    goods = [element for element in kind if not _is_advert(element)]
    return goods if len(goods) > len(kind) / 2 else kind


def _closeness(a: tuple[int, tuple[str, ...]], b: tuple[int, tuple[str, ...]]) -> float:
    (shape, classes), (other_shape, other_classes) = a, b
    alike = likeness(shape, other_shape)
    if not classes and not other_classes:
        return alike
    if set(classes).isdisjoint(other_classes):
        return alike - SHARED_CLASS if shape else 0.0
    return alike + SHARED_CLASS


def _is_advert(element: Element) -> bool:
    return bool(_ADVERT.search(element.get("class", "").lower()))


def _runs(parent: Element, kinds: dict[Element, int], masses: Masses, least_count: int) -> Iterator[Candidate]:
    """Records of several siblings. Any place in a repeat may be the start, since a list is the same run in a ring."""
    children = list(parent)
    tokens: list[Hashable] = [(kinds[it], masses[it].links > 0) if it in kinds else str(it.tag) for it in children]
    if len(set(tokens)) == 1:
        return
    repeats = maximal_repeats(tokens, least_count=least_count, longest=LONGEST_SPAN)
    starts = {tuple(at + shift for at in positions) for length, positions in repeats for shift in range(length)}
    for positions in sorted(starts):
        gaps = sorted(after - before for before, after in pairwise(positions))
        firsts = tuple(children[at] for at in positions)
        if firsts[0] in kinds and _is_regular(gaps) and _stand_out(firsts, tokens.count(tokens[positions[0]])):
            yield Candidate(firsts, min(LONGEST_SPAN, gaps[-1 - len(gaps) // 8]))


def _is_regular(gaps: list[int]) -> bool:
    middle = gaps[len(gaps) // 2]
    return 2 <= middle <= LONGEST_SPAN and sum(middle / 2 <= gap <= middle * 1.5 for gap in gaps) >= 0.75 * len(gaps)


def _stand_out(firsts: tuple[Element, ...], of_their_kind: int) -> bool:
    """A rule can name the starts only if they are most of their kind, or have a class."""
    return len(firsts) > 0.7 * of_their_kind or bool(common_names(firsts))


def _text_of(elements: list[Element], masses: Masses) -> int:
    return sum(masses[element].text for element in elements)
