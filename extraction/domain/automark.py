"""Ready marks: where the pages of one class state the parameters that the user wants."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from extraction.domain.kinship import are_kindred, can_be_same, type_of
from extraction.domain.labels import named
from extraction.domain.layout import Layout, Span
from extraction.domain.pairs import LONGEST_SHORT_VALUE
from extraction.domain.reading import read_statements
from extraction.domain.shapes import is_number
from extraction.domain.statements import Clue, Statement, confidence_from
from extraction.domain.vocabulary import CONTRASTS
from extraction.language.folding import folded
from extraction.learning.marks import Example, Marking
from extraction.pages.page import Page
from extraction.values.types import NUMERIC_KINDS, Kind, ValueType
from extraction.values.units import find_quantities, known_unit

MOST_PAGES_READ = 12
MOST_EXAMPLES = 3
# A thing has many lengths, times and temperatures, but seldom two of these.
_TELLING_MEASURES = frozenset({"pressure", "voltage", "charge", "power", "energy", "torque", "loudness"})
_NOW = re.compile(r"^(?:сейчас|now|currently)$", re.IGNORECASE | re.MULTILINE)
_NEAR_NOW = 20  # characters
_LEAST_CONFIDENCE = 0.3  # the user has already said that this is a parameter


@dataclass(frozen=True)
class Wanted:
    name: str
    variants: Sequence[str] = ()
    type: ValueType = field(default_factory=ValueType)
    examples: Sequence[str] = ()


def propose_marks(wanted: Sequence[Wanted], pages: Sequence[Page]) -> list[Example]:
    """The page that shows most parameters comes first; any others hold only the parameters that it lacks."""
    layouts = [Layout(page) for page in pages[:MOST_PAGES_READ]]
    everything = read_statements(layouts)
    stated = [[it for it in statements if _can_be_marked(it)] for statements in everything]
    found = [Example(layout.page, {}) for layout in layouts]
    for name, number, statement in _matches(wanted, layouts, stated):
        spans = _present_reading(statement, everything[number], layouts[number]) or statement.spans
        found[number].markings[name] = Marking(tuple(map(layouts[number].mark, spans)))
    examples: list[Example] = []
    missing = {it.name for it in wanted}
    while found and len(examples) < MOST_EXAMPLES:
        best = max(found, key=lambda it: len(missing & it.markings.keys()))
        markings = {it.name: best.markings[it.name] for it in wanted if it.name in missing & best.markings.keys()}
        if not markings:
            break
        examples.append(Example(best.page, markings))
        missing -= markings.keys()
    return examples


def _matches(
    wanted: Sequence[Wanted], layouts: list[Layout], free: list[list[Statement]]
) -> Iterator[tuple[str, int, Statement]]:
    """Surer ways go first. A looser one is tried only for a parameter that no page shows, and on unclaimed values."""
    placed = set()
    for matching in (_by_name, _by_variant, _by_kindred_name, _by_example, _by_unit):
        for parameter in [it for it in wanted if it.name not in placed]:
            for number, layout in enumerate(layouts):
                if found := matching(parameter, free[number], layout):
                    placed.add(parameter.name)
                    best = found[0]
                    free[number] = [
                        it for it in free[number] if it.spans != best.spans and it.label.key != best.label.key
                    ]
                    yield parameter.name, number, best


def _present_reading(series: Statement, stated: list[Statement], layout: Layout) -> tuple[Span, ...]:
    """A row of readings starts at some hour. The present one is set in the same way, just after the word «сейчас»."""
    look = layout.around(series.spans[0]).get("class") if Clue.SERIES in series.clues else None
    if not look or not CONTRASTS.isdisjoint(series.label.key):
        return ()
    rows = [it for it in stated if Clue.SERIES in it.clues and layout.around(it.spans[0]).get("class") == look]
    if any(it.label.head != series.label.head for it in rows):
        return ()  # the look does not tell one property from another
    for now in _NOW.finditer(layout.text, 0, series.spans[0].start):
        for piece in layout.pieces_in(Span(now.end(), now.end() + _NEAR_NOW)):
            if is_number(layout, piece) and layout.around(piece).get("class") == look:
                return (piece,)
    return ()


def _can_be_marked(statement: Statement) -> bool:
    if not statement.spans or Clue.PART_OF_BLOCK in statement.clues:
        return False
    # A short value with no label, far down the page, may well be another item's.
    is_stray = statement.clues >= {Clue.UNLABELLED, Clue.FAR_FROM_TITLE} and len(statement.values) == 1
    if is_stray and len(statement.values[0]) <= LONGEST_SHORT_VALUE:
        return False
    # A labelled value that never changes is dull, but right for one who asks for it.
    clues = statement.clues - {Clue.UNCHANGING} if statement.group else statement.clues
    return confidence_from(clues) >= _LEAST_CONFIDENCE


def _by_name(parameter: Wanted, statements: list[Statement], layout: Layout) -> list[Statement]:
    key = named(parameter.name, layout.language).key
    return [it for it in statements if it.label.key == key and _fits(parameter, it)]


def _by_variant(parameter: Wanted, statements: list[Statement], layout: Layout) -> list[Statement]:
    keys = {named(variant, layout.language).key for variant in parameter.variants}
    return [it for it in statements if it.label.key in keys and _fits(parameter, it)]


def _by_kindred_name(parameter: Wanted, statements: list[Statement], layout: Layout) -> list[Statement]:
    labels = [named(name, layout.language) for name in (parameter.name, *parameter.variants)]
    return _if_one_label([it for it in statements if are_kindred(labels, it.label) and _fits(parameter, it)])


def _by_example(parameter: Wanted, statements: list[Statement], _: Layout) -> list[Statement]:
    """Another site may call it something else and still show the same value. Numbers coincide too easily."""
    if parameter.type.kind is Kind.BOOLEAN:
        return []
    examples = {folded(text) for text in parameter.examples if len(text) > 3 and not any(map(str.isdigit, text))}
    return _if_one_label(
        [it for it in statements if folded(it.values[0]) in examples and Clue.UNLABELLED not in it.clues]
    )


def _by_unit(parameter: Wanted, statements: list[Statement], _: Layout) -> list[Statement]:
    """Whatever it is called, the one value on the page in volts is the voltage."""
    unit = known_unit(parameter.type.unit)
    if unit is None or unit.measures not in _TELLING_MEASURES:
        return []
    return _if_one_label([it for it in statements if type_of([it]).unit and _fits(parameter, it)])


def _if_one_label(statements: list[Statement]) -> list[Statement]:
    return statements if len({it.label.key for it in statements}) == 1 else []


def _fits(parameter: Wanted, statement: Statement) -> bool:
    if parameter.type.kind not in NUMERIC_KINDS:
        return True
    found = type_of([statement])
    # With its unit only in the label, the number would be read in the parameter's unit.
    if statement.label.unit not in ("", parameter.type.unit) and parameter.type.unit:
        return any(find_quantities(statement.values[0])) and can_be_same(parameter.type, found)
    if found.unit and parameter.type.unit:
        return can_be_same(parameter.type, found)
    return any(char.isdigit() for value in statement.values for char in value)
