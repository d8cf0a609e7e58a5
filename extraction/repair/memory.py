"""What a spec keeps about each field, for the day when the site changes."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from extraction.pages.page import Page
from extraction.pages.tree import Element
from extraction.repair.looks import MAX_VALUES, look_of, shape_of, typical
from extraction.repair.survey import Group, Spot, Survey
from extraction.specs.apply import apply_spec
from extraction.specs.format import Field, Look, Memory, Spec
from extraction.specs.paths import attribute_text
from extraction.values.types import NUMERIC_KINDS

MAX_PAGES = 12
_MAX_RIVALS = 8
_NEAR = 600  # characters
_LAST_ATTRIBUTE = re.compile(r"@([\w:-]+)\)?(?:\[\d+\])?\s*(?:$|\|)")


def remember(spec: Spec, pages: Sequence[Page]) -> Spec:
    """Give the marked pages first. A field that finds nothing on these pages keeps the memory that it had."""
    surveys = surveys_of(pages)
    found = matches(spec, surveys)
    # An article's text is found anew on each page, so it has no path to break.
    fields = (
        field if field.is_article else replace(field, memory=memory_of(found[field.name], surveys) or field.memory)
        for field in spec.fields
    )
    return replace(spec, fields=tuple(fields))


def surveys_of(pages: Sequence[Page]) -> list[Survey]:
    return [Survey(page) for page in pages[:MAX_PAGES]]


def matches(spec: Spec, surveys: Sequence[Survey]) -> dict[str, list[Group]]:
    """What each field finds on each page. A field of the rows finds its whole column."""
    found: dict[str, list[Group]] = {field.name: [] for field in spec.fields}
    for survey in surveys:
        rows = apply_spec(spec, survey.page)
        for field in spec.fields:
            cells = [row[field.name] for row in (rows if field.in_row else rows[:1])]
            values = (pair for cell in cells for pair in zip(cell.elements, cell.texts, strict=True))
            found[field.name].append(tuple(_spot(field, element, text, survey) for element, text in values))
    return found


def memory_of(groups: Sequence[Group], surveys: Sequence[Survey]) -> Memory | None:
    filled = [(group, survey) for group, survey in zip(groups, surveys, strict=True) if group]
    if not filled:
        return None
    looks = [look_of(group, survey) for group, survey in filled]
    look = typical(looks)
    rivals = _rivals(look, *filled[0])
    return Memory(
        look,
        pages=len(groups),
        filled=len(filled),
        varies=len({it.values for it in looks}) > max(1, len(looks) / 2),
        rival_labels=_nearest((rival.label for rival in rivals), but=looks[0].label),
        rival_classes=_nearest((rival.classes for rival in rivals), but=looks[0].classes),
    )


def _spot(field: Field, element: Element, text: str, survey: Survey) -> Spot:
    names = (match[1] for path in field.paths for match in _LAST_ATTRIBUTE.finditer(path.xpath))
    attribute = next((name for name in names if attribute_text(element, name, survey.page) == text), "")
    whole = survey.spot(element)
    if field.type.kind in NUMERIC_KINDS and len(element) and not attribute and text not in whole.text:
        return whole  # a figure is respelled, and candidates are not
    return survey.locate(element, text, attribute)


def _rivals(look: Look, group: Group, survey: Survey) -> list[Look]:
    """The old price beside the price, "feels like" beside the temperature: nearest first."""
    if look.attribute:
        return []
    start, end, own = group[0].start, group[-1].end, {spot.text for spot in group}
    near = [it for it in survey.pieces if start - _NEAR < it.start < min(end, start + _NEAR) + _NEAR]
    alike = [
        piece
        for piece in near
        if piece.text not in own
        and look.length / 3 <= len(piece.text) <= look.length * 3
        and ("9" in shape_of(piece.text)) == ("9" in look.shape)
        and not any(spot.start <= piece.start < spot.end for spot in group[:MAX_VALUES])
    ]
    alike.sort(key=lambda piece: abs(piece.start - start))
    return [look_of((piece,), survey) for piece in alike[: 2 * _MAX_RIVALS]]


def _nearest(texts: Iterable[str], *, but: str) -> tuple[str, ...]:
    return tuple(text for text in dict.fromkeys(texts) if text and text != but)[:_MAX_RIVALS]
