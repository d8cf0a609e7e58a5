"""Ready marks: where the pages of one class state the parameters that the user wants."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from extraction.domain.kinship import are_kindred, can_be_same, type_of
from extraction.domain.labels import named
from extraction.domain.layout import Layout
from extraction.domain.reading import read_statements
from extraction.domain.statements import Clue, Statement, confidence_from
from extraction.language.folding import folded
from extraction.learning.marks import Example, Marking
from extraction.pages.page import Page
from extraction.values.types import NUMERIC_KINDS, ValueType
from extraction.values.units import find_quantities

MOST_PAGES_READ = 12
MOST_EXAMPLES = 3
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
    stated = zip(layouts, read_statements(layouts), strict=True)
    found = [Example(layout.page, _markings(wanted, layout, statements)) for layout, statements in stated]
    examples: list[Example] = []
    missing = {it.name for it in wanted}
    while found and len(examples) < MOST_EXAMPLES:
        best = max(found, key=lambda it: len(missing & it.markings.keys()))
        markings = {name: marking for name, marking in best.markings.items() if name in missing}
        if not markings:
            break
        examples.append(Example(best.page, markings))
        missing -= markings.keys()
    return examples


def _markings(wanted: Sequence[Wanted], layout: Layout, statements: list[Statement]) -> dict[str, Marking]:
    free = [it for it in statements if _can_be_marked(it)]
    chosen: dict[str, Statement] = {}
    # Surer ways go first for all the parameters, so that a loose match never takes another's value.
    for matching in (_by_name, _by_variant, _by_kindred_name, _by_example):
        for parameter in wanted:
            if parameter.name not in chosen and (found := matching(parameter, free, layout)):
                chosen[parameter.name] = found[0]
                free = [it for it in free if it.spans != found[0].spans and it.label.key != found[0].label.key]
    return {it.name: Marking(tuple(map(layout.mark, chosen[it.name].spans))) for it in wanted if it.name in chosen}


def _can_be_marked(statement: Statement) -> bool:
    if not statement.spans or Clue.PART_OF_BLOCK in statement.clues:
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
    examples = {folded(text) for text in parameter.examples if len(text) > 3 and not any(map(str.isdigit, text))}
    return _if_one_label(
        [it for it in statements if folded(it.values[0]) in examples and Clue.UNLABELLED not in it.clues]
    )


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
