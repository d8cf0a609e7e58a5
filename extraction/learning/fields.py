"""One field, learned from its lessons."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from extraction.learning.candidates import Candidate
from extraction.learning.choosing import choose
from extraction.learning.lessons import Lesson
from extraction.learning.scopes import Scope
from extraction.learning.spots import leaving_out
from extraction.messages import Message, say
from extraction.pages.figures import is_crossed_out
from extraction.pages.tree import HIDDEN
from extraction.specs.files import MAX_XPATH_CHARACTERS
from extraction.specs.format import Field, Path
from extraction.specs.paths import evaluate, values_of
from extraction.values.proposing import propose_figure_type
from extraction.values.types import NUMERIC_KINDS, Kind, ValueType

_INSPECTED = 5  # values of a scope, for hidden parts


class Origin(NamedTuple):
    """How a spec reaches the top of a scope in a record."""

    column: str = ""
    step: str = "."


class Outcome(NamedTuple):
    field: Field
    problem: Message | None
    score: float

    @classmethod
    def joined(cls, parts: Sequence["Outcome"]) -> "Outcome":
        """One field, from what was learned of it in each of its layouts."""
        paths = tuple(path for part in parts for path in part.field.paths)
        field = replace(parts[0].field, paths=paths, many=any(part.field.many for part in parts))
        return cls(field, next((part.problem for part in parts if part.problem), None), parts[0].score)


def learn_field(name: str, lessons: Sequence[Lesson], others: Sequence[Scope], origin: Origin | None = None) -> Outcome:
    choice = choose(name, lessons, others)
    scopes = [*(lesson.scope for lesson in lessons), *others]
    candidates = [_without_hidden(candidate, scopes) for candidate in choice.candidates]
    type = _type_of(candidates, scopes, many=choice.many)
    if type.kind in NUMERIC_KINDS:
        candidates = [_as_crossed_out(candidate, lessons, type) for candidate in candidates]
    paths = [path for candidate in candidates for path in _paths(candidate, origin)]
    paths = [path for path in dict.fromkeys(paths) if len(path.xpath) <= MAX_XPATH_CHARACTERS]
    field = Field(name, tuple(paths), in_row=origin is not None, many=choice.many, type=type)
    return Outcome(field, _problem(lessons, choice.failed, field), choice.score)


def _type_of(candidates: Sequence[Candidate], scopes: Sequence[Scope], *, many: bool) -> ValueType:
    samples, figures = [], []
    for scope in scopes:
        if candidate := next((it for it in candidates if it.hits(scope)), None):
            path, hits = candidate.taking.path, candidate.hits(scope)[: None if many else 1]
            samples.append([hit.text for hit in hits])
            whole = () if path.xpath else dict.fromkeys(hit.element for hit in hits)
            read = [it.text for top in whole for it in values_of(top, path, top, scope.page, as_figure=True)]
            figures.append(read[: len(hits)] or samples[-1])
    return propose_figure_type(samples, figures)


def _as_crossed_out(candidate: Candidate, lessons: Sequence[Lesson], type: ValueType) -> Candidate:
    """The marked pages may have no sale, or all have one, but on another the two prices will change places."""
    states = {is_crossed_out(hit.element) for lesson in lessons for hit in candidate.hits(lesson.scope)[:1]}
    is_price = type.kind is Kind.MONEY or "price" in str(candidate.way[:2]).lower()
    if len(states) != 1 or not (is_price or True in states):
        return candidate
    path = replace(candidate.taking.path, crossed_out=states.pop())
    return candidate._replace(taking=candidate.taking._replace(path=path))


def _without_hidden(candidate: Candidate, scopes: Sequence[Scope]) -> Candidate:
    """It also leaves out what the browser hid inside the value on pages that were not marked."""
    path = candidate.taking.path
    elements = [] if path.xpath else [it for scope in scopes for it in scope.reach(candidate.way)[:_INSPECTED]]
    hidden = {it for element in elements for it in element.iterdescendants("*") if it.get(HIDDEN) is not None}
    if not hidden:
        return candidate
    unseen = {it for part in hidden for it in part.iter()}
    rules = dict.fromkeys(rule for element in elements for rule in leaving_out(element, hidden))
    safe = [rule for rule in rules if all(unseen.issuperset(evaluate(rule, element)) for element in elements)]
    without = tuple(dict.fromkeys((*path.without, *safe[:_INSPECTED])))
    return candidate._replace(taking=candidate.taking._replace(path=replace(path, without=without)))


def _paths(candidate: Candidate, origin: Origin | None) -> Iterator[Path]:
    """A label is first looked for as it was written, which is quick, and then in any spelling."""
    anchor = candidate.way.anchor
    for loose in (False, True):
        if anchor is None:
            start = origin.step if origin else "/html"
        elif origin:
            start = f"{origin.step}/descendant-or-self::{anchor.step(loose=loose)}"
        else:
            # Unlike «//», this does not first collect every node of the page.
            start = f"/descendant::{anchor.step(loose=loose)}"
        xpath = (candidate.way.xpath(start) + candidate.taking.path.xpath).removeprefix("./")
        yield replace(candidate.taking.path, xpath=xpath, column=origin.column if origin else "")


def _problem(lessons: Sequence[Lesson], failed: Sequence[Lesson], field: Field) -> Message | None:
    if problem := next((lesson.problem for lesson in lessons if lesson.problem), None):
        return problem
    if not any(lesson.wanted for lesson in lessons):
        return say("No value is marked yet. Mark one on a page that has it.")
    if failed or not field.paths:
        return say("No one rule fits all the marks. Check that each page has the same thing marked.")
    return None
