"""Everything on a page that might be a lost field: single values, lists and columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from extraction.pages.tree import Element
from extraction.repair.evidence import likeness
from extraction.repair.looks import look_of
from extraction.repair.survey import MAX_LABEL, Group, Spot, Survey, label_in
from extraction.specs.format import Field, Look
from extraction.specs.paths import attribute_text

_LONGEST_VALUE = 50_000
_LONGEST_LINE = 120  # a value is looked for inside a text only if the text is a short line
_LENGTH_RATIO = 8
_LIST_DEPTH = 6
_LABELLED = re.compile(rf"[^:\d]{{2,{MAX_LABEL}}}: ?(?=[^/\s])")
_EDGE_SIGNS = " :,;|·•"
_LIST_ITEM = re.compile(r"[^,;\s](?:[^,;]*[^,;\s])?")


class Candidates:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._looks: dict[Group, Look] = {}
        self._headers: dict[Group, str] = {}

    def of(self, field: Field, old: Look) -> list[Group]:
        if old.attribute:
            spots = list(self._attributes(old.attribute))
            lists = self._lists(spots) if field.many or field.in_row else []
        else:
            spots = [*self._wholes, *self._parts, *self._known_parts(old)]
            lists = self._text_lists if field.many or field.in_row else []
        singles = [] if field.in_row else [(spot,) for spot in spots]
        lists = [*lists, *self._below_header(lists, old.label)]
        separated = list(self._separated()) if field.many and not field.in_row else []
        return [group for group in dict.fromkeys([*singles, *lists, *separated]) if _is_of_its_size(group, old)]

    def look(self, group: Group) -> Look:
        if group not in self._looks:
            look, header = look_of(group, self.survey), self._headers.get(group)
            self._looks[group] = replace(look, label=header, labelled=True) if header else look
        return self._looks[group]

    @cached_property
    def _elements(self) -> list[Spot]:
        spans = self.survey.spans.items()
        spots = (self.survey.spot(it) for it, (start, end) in spans if 0 < end - start < _LONGEST_VALUE)
        return [spot for spot in spots if spot.text]

    @cached_property
    def _wholes(self) -> list[Spot]:
        """Of the elements that wrap one text, the innermost."""
        return list({(spot.start, spot.end): spot for spot in self._elements}.values())

    @cached_property
    def _parts(self) -> list[Spot]:
        """Bare text beside other elements, and what follows a label in one text."""
        parts = []
        for piece in self.survey.pieces:
            if len(piece.text) <= _LONGEST_LINE:
                label = _LABELLED.match(piece.text)
                parts += [_part(piece, 0), _part(piece, label.end())] if label else [_part(piece, 0)]
        return [part for part in parts if part.text and part.text != self.survey.spot(part.element).text]

    def _known_parts(self, old: Look) -> Iterator[Spot]:
        """What follows the old label where no colon does."""
        for piece in self.survey.pieces if old.label else ():
            is_line = len(piece.text) <= _LONGEST_LINE and not _LABELLED.match(piece.text)
            if is_line and piece.text.lower().startswith(old.label + " "):
                yield _part(piece, len(old.label))

    def _below_header(self, lists: list[Group], label: str) -> Iterator[Group]:
        """In a table that is built of `div`, the header looks like one more value."""
        for group in lists if label else ():
            if likeness(label, header := label_in([group[0].text])) > 0.5:
                self._headers[group[1:]] = header
                yield group[1:]

    def _attributes(self, name: str) -> Iterator[Spot]:
        for element in self.survey.page.nodes:
            if text := attribute_text(element, name, self.survey.page):
                yield self.survey.locate(element, text, name)

    def _separated(self) -> Iterator[Group]:
        for spot in (*self._wholes, *self._parts):
            if not len(spot.element) and len(spot.text) <= _LONGEST_LINE and ", " in spot.text:
                items = _LIST_ITEM.finditer(spot.text)
                yield tuple(Spot(spot.element, it[0], spot.start + it.start(), spot.start + it.end()) for it in items)

    @cached_property
    def _text_lists(self) -> list[Group]:
        labelled = [part for part in self._parts if not len(part.element)]
        bare = [part for part in self._parts if len(part.element)]
        return [*self._lists(self._elements), *self._lists(labelled), *self._lists(bare)]

    def _lists(self, spots: list[Spot]) -> list[Group]:
        """Values that one ancestor reaches by the same tags, classes, places, or tags and last names."""
        lists: dict[tuple[Element, int, str], list[Spot]] = defaultdict(list)
        for spot in spots:
            element, tags, classes, places = spot.element, "", "", ""
            names = " ".join(sorted(self.survey.names(element)))
            for _ in range(_LIST_DEPTH):
                if (parent := element.getparent()) is None:
                    break
                tag = f"/{element.tag!s}"
                tags, classes = tag + tags, f"{tag}.{element.get('class', '').strip().partition(' ')[0]}{classes}"
                for way, route in enumerate((tags, classes, tag + places, tags + names)):
                    lists[parent, way, route].append(spot)
                element, places = parent, f"{tag}[{self._places.get(element)}]{places}"
        distinct = {tuple((it.start, it.end) for it in group): group for group in lists.values() if len(group) > 1}
        return [tuple(group) for group in distinct.values()]

    @cached_property
    def _places(self) -> dict[Element, int]:
        seen = Counter[tuple[Element | None, object]]()
        places = {}
        for element in self.survey.spans:
            kind = element.getparent(), element.tag
            seen[kind] += 1
            places[element] = seen[kind]
        return places


def _part(piece: Spot, skipped: int) -> Spot:
    rest = piece.text[skipped:].lstrip(_EDGE_SIGNS)
    start, text = piece.end - len(rest), rest.rstrip(_EDGE_SIGNS)
    return Spot(piece.element, text, start, start + len(text))


def _is_of_its_size(group: Group, old: Look) -> bool:
    length = sum(len(spot.text) for spot in group) / len(group)
    return length > 0 and old.length / _LENGTH_RATIO <= length <= old.length * _LENGTH_RATIO
