"""A spec from marked pages, with the class's other pages as evidence of what is template and what varies."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from extraction.classes.signature import signature
from extraction.learning.fields import Outcome
from extraction.learning.marks import Example
from extraction.learning.repeats import implied_rows, is_row_field
from extraction.learning.teaching import Teacher
from extraction.messages import GidError, Message, say
from extraction.pages.page import Page
from extraction.specs.apply import field_values
from extraction.specs.format import FORMAT, Rows, Spec

# How much worse a field's second-best place may score, for it to leave the best one to another field.
MAX_CONCESSION = 4.0


@dataclass
class Learned:
    spec: Spec
    problems: dict[str, Message]  # by field name


def learn(examples: Sequence[Example], others: Sequence[Page], rows: Rows | None = None) -> Learned:
    """With no `rows`, the marks themselves may show that the page is a list."""
    _check_nodes(examples)
    teacher = Teacher(examples, others)
    names = list(dict.fromkeys(name for example in examples for name in example.markings))
    rows = rows or implied_rows(teacher, names)
    outcomes = {name: _outcome(teacher, name, rows) for name in names}
    for pair in combinations(names, 2):
        outcomes |= _told_apart(teacher, {name: outcomes[name] for name in pair})
    fields = tuple(outcome.field for outcome in outcomes.values())
    spec = Spec(FORMAT, fields, rows, signature=signature(examples[0].page) if examples else ())
    return Learned(spec, {name: outcome.problem for name, outcome in outcomes.items() if outcome.problem})


def _outcome(teacher: Teacher, name: str, rows: Rows | None) -> Outcome:
    in_rows = teacher.in_rows(name, rows) if rows and is_row_field(teacher, name, rows) else None
    return in_rows or teacher.on_page(name)


def _told_apart(teacher: Teacher, pair: dict[str, Outcome]) -> dict[str, Outcome]:
    """Two fields that were given the same texts are still two things: the one that loses less moves elsewhere."""
    one, other = ([(page, marking.texts) for page, marking in teacher.markings(name)] for name in pair)
    if one != other or not any(texts for _, texts in one) or any(it.field.in_row for it in pair.values()):
        return {}
    places = [{it for page, _ in one for it, _ in field_values(outcome.field, page)} for outcome in pair.values()]
    above = [{it for element in elements for it in (element, *element.iterancestors())} for elements in places]
    if places[0].isdisjoint(above[1]) and places[1].isdisjoint(above[0]):
        return {}
    moved = {name: teacher.on_page(name, frozenset(places[0] | places[1])) for name in pair}
    losses = {name: pair[name].score - it.score for name, it in moved.items() if not it.problem}
    name = min(losses, key=losses.__getitem__, default="")
    return {name: moved[name]} if name and losses[name] <= MAX_CONCESSION else {}


def _check_nodes(examples: Sequence[Example]) -> None:
    for example in examples:
        for marking in example.markings.values():
            nodes = (*(mark.node for mark in marking.picked), *marking.excluded)
            if any(not 0 <= node < len(example.page.nodes) for node in nodes):
                raise GidError(say("A mark points outside its page. Open the page again and repeat the mark."))
