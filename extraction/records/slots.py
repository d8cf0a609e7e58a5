"""Records laid over one another, so that the parts with one role fall into one slot, and a missing part into none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extraction.learning.hooks import tag_test
from extraction.pages.appearance import OLD_NAME, STRUCK_TAGS
from extraction.pages.tree import Element
from extraction.records.measures import is_read
from extraction.records.steps import has_name, most_telling, names_of
from extraction.specs.rows import Record

STRUCK = "descendant::*[self::del or self::s or self::strike]"
_NOT_OLD = "[not(contains(translate(concat(' ',@class),'-_O','  o'),' old'))]"


class Part(NamedTuple):
    record: int
    element: Element


@dataclass
class Slot:
    xpath: str  # from the record; it selects all the parts of the slot and nothing else
    step: str  # the same from the parent
    parts: list[Part]
    names: tuple[str, ...]  # classes and roles, the slot's own first and then its ancestors'
    struck: bool = False  # crossed out, as an old price is

    @property
    def tag(self) -> str:
        return str(self.parts[0].element.tag)

    @property
    def records(self) -> Counter[int]:
        return Counter(part.record for part in self.parts)


def top_slots(records: Sequence[Record]) -> list[Slot]:
    """The record's own element, then its further siblings."""
    slots = [Slot(".", ".", [Part(number, record.elements[0]) for number, record in enumerate(records)], ())]
    span = max(len(record.elements) for record in records)
    tags = Counter(tuple(element.tag for element in record.elements) for record in records)
    # A positional step stops at once, while an open `following-sibling` would read to the end of a long list.
    hops = [[place] for place in range(1, span)] if len(tags) == 1 else [list(range(1, span))]
    for places in hops:
        parts = [
            Part(number, record.elements[place])
            for number, record in enumerate(records)
            for place in places
            if place < len(record.elements)
        ]
        start = "|".join(f"following-sibling::*[{place}]" for place in places)
        slots += _slots(f"({start})/self::" if len(places) > 1 else f"{start}/self::", parts, slots[0], by_record=True)
    return slots


def child_slots(slot: Slot) -> list[Slot]:
    parts = [Part(record, child) for record, element in slot.parts for child in element if is_read(child)]
    start = "" if slot.xpath == "." else f"{slot.xpath}/"
    if slot.tag != "tr":
        return list(_slots(start, parts, slot, by_record=False))
    # An empty cell still holds its place, so here a position is safe.
    cells: dict[int, list[Part]] = defaultdict(list)
    for record, row in slot.parts:
        for place, cell in enumerate(row.iterchildren("*"), 1):
            cells[place].append(Part(record, cell))
    widths = {len(row) for _, row in slot.parts}
    guard = f"[last()={max(widths)}]" if len(widths) == 1 else ""
    return [
        Slot(f"{start}*{guard}[{place}]", f"*[{place}]", found, (*names_of(found[0].element), *slot.names))
        for place, found in cells.items()
    ]


def _slots(start: str, parts: list[Part], parent: Slot, *, by_record: bool) -> Iterator[Slot]:
    """In the order in which they first appear."""
    by_tag: dict[str, list[Part]] = defaultdict(list)
    for part in parts:
        by_tag[tag_test(part.element)].append(part)
    slots = []
    for tag, alike in by_tag.items():
        roles = _roles(alike, by_record=by_record)
        for role in roles:
            step = tag + _predicates(role, roles)
            struck = parent.struck or tag in STRUCK_TAGS or _is_old(role.common)
            slots.append(Slot(start + step, step, role.parts, (*role.common, *parent.names), struck))
    order = {part.element: number for number, part in enumerate(parts)}
    for slot in slots:
        slot.parts.sort(key=lambda part: order[part.element])
    starts: dict[int, int] = {}
    for number, part in enumerate(parts):
        starts.setdefault(part.record, number)
    yield from sorted(slots, key=lambda slot: order[slot.parts[0].element] - starts[slot.parts[0].record])


@dataclass
class _Role:
    common: list[str]  # the names that all its parts have
    seen: set[str]  # the names that any has
    parts: list[Part]
    places: set[object]


def _roles(parts: list[Part], *, by_record: bool) -> list[_Role]:
    """Elements whose names differ are one role if they share a name and never stand side by side."""
    written = Counter(word for part in parts for word in part.element.get("class", "").split())
    groups: dict[tuple[str, ...], list[Part]] = defaultdict(list)
    for part in parts:
        # A generated class may go with the next build, but until then it is better than a position.
        generated = (word for word in part.element.get("class", "").split() if written[word] > 2 and word.isprintable())
        groups[names_of(part.element) or tuple(word for word in generated if re.search(r"\d|[A-Z]", word))].append(part)
    roles: list[_Role] = []
    for names, group in sorted(groups.items(), key=lambda it: -len(it[1])):
        places: set[object] = {part.record if by_record else part.element.getparent() for part in group}
        for role in roles[:20]:
            shared = [name for name in role.common if name in names]
            if _is_variant(shared, role, names) and role.places.isdisjoint(places):
                role.common, role.seen = shared, role.seen | set(names)
                role.parts += group
                role.places |= places
                break
        else:
            roles.append(_Role(list(names), set(names), group, places))
    return roles


def _is_variant(shared: list[str], role: _Role, names: tuple[str, ...]) -> bool:
    """`price` and `price sale` are, but `price old` is not, nor are `field weight` and `field colour`."""
    if not shared or _is_old(names) != _is_old(role.common):
        return False
    return len(shared) in (len(names), len(role.common)) or len(shared) > 1 or len(role.parts) < 3 or "-" in shared[0]


def _predicates(role: _Role, roles: list[_Role]) -> str:
    others = [other for other in roles if other is not role]
    if not role.common:
        unnamed = all(part.element.get("class") is None for part in role.parts)
        refused = ["@class"] if unnamed and all(other.parts[0].element.get("class") for other in others) else []
        refused = refused or [has_name(most_telling(other.common)) for other in others[:8] if other.common]
        return "".join(f"[not({test})]" for test in dict.fromkeys(refused) if others)
    own = [name for name in role.common if not any(name in other.seen for other in others)]
    name = most_telling(own or role.common)
    tests = [f"[{has_name(name)}]"]
    for other in (other for other in others[:8] if name in other.seen):
        if ours := [it for it in role.common if it not in other.seen]:
            tests.append(f"[{has_name(most_telling(ours))}]")
        elif theirs := [it for it in other.common if it not in role.seen]:
            tests.append(f"[not({has_name(most_telling(theirs))})]")
    if "price" in name.lower() and not any(map(OLD_NAME.search, role.seen)):
        tests.append(_NOT_OLD)  # this page may have no discount, but the next one will
    return "".join(dict.fromkeys(tests))


def _is_old(names: Sequence[str]) -> bool:
    return any(map(OLD_NAME.search, names))
