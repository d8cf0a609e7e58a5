"""New paths for what was found again. The learner makes them, as it would from a user's marks."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from msgspec.structs import replace

from extraction.learning.learn import learn
from extraction.learning.marks import Example, Mark, Marking
from extraction.learning.repeats import implied_rows
from extraction.learning.teaching import Teacher
from extraction.records.steps import spread
from extraction.repair.evidence import likeness
from extraction.repair.finding import SURE, Guess, chance_of, texts_of
from extraction.repair.inquiry import Inquiry
from extraction.repair.memory import matches
from extraction.repair.survey import Group, Spot, Survey, label_in
from extraction.specs.format import FORMAT, Field, Spec

_CLICKED_ROWS = 8
_ROWS_KEPT = 0.9  # the share of a column's values that the new paths must find
_LEAST_MEAN_CHANCE = 0.25


def relearned_field(field: Field, guesses: Mapping[int, Guess], inquiry: Inquiry) -> Field | None:
    """Each sure page teaches alone, and all teach together; the paths that the pages agree with best win."""
    sure = sorted((page for page in guesses if guesses[page].chance >= SURE), key=lambda it: -guesses[it].chance)
    lessons = dict.fromkeys([tuple(sure), *((page,) for page in sure)]) if sure else ()
    best, best_support = None, 0.0
    for pages in lessons:
        taught = _taught(field, {page: guesses[page].group for page in pages}, inquiry.surveys)
        found = matches(Spec(FORMAT, (taught,)), inquiry.surveys)[field.name]
        chances = [chance_of(texts_of(found[page]), inquiry.options(field, page)) for page in guesses if found[page]]
        agreed = [page for page in sure if texts_of(found[page]) == texts_of(guesses[page].group)]
        if len(agreed) >= len(sure) / 2 and fmean(chances) >= _LEAST_MEAN_CHANCE and sum(chances) > best_support:
            best, best_support = taught, sum(chances)
    return best


def relearned_rows(fields: Sequence[Field], columns: Mapping[str, Group], page: int, inquiry: Inquiry) -> Spec | None:
    """The rule for the rows and the fields in them. A field that does not get its whole column is left out."""
    survey = inquiry.surveys[page]
    markings = {
        name: Marking(tuple(_mark(spot, survey) for spot in spread(group, _CLICKED_ROWS)))
        for name, group in columns.items()
    }
    examples, others = [Example(survey.page, markings)], [it.page for it in inquiry.surveys if it is not survey]
    learned = learn(examples, others).spec
    if learned.rows is None:
        # The learner sees rows where two lists run side by side, so a lone column is shown to it twice.
        twice = dict.fromkeys(("first", "second"), markings[max(columns, key=lambda name: len(columns[name]))])
        rows = implied_rows(Teacher([Example(survey.page, twice)], others), list(twice))
        learned = learn(examples, others, rows).spec
    learned = _without_header_row(learned, fields, survey)
    found = matches(learned, [survey])
    new = {it.name: it for it in learned.fields if it.in_row and _covers(found[it.name][0], columns[it.name])}
    relearned = [replace(it, paths=new[it.name].paths, many=new[it.name].many) for it in fields if it.name in new]
    return replace(learned, fields=tuple(relearned)) if relearned else None


def _without_header_row(learned: Spec, fields: Sequence[Field], survey: Survey) -> Spec:
    """In a table that is built of `div`, the headers pass for the first row."""
    found = matches(learned, [survey])
    firsts = [
        (it.memory.look.label, spot.text) for it in fields if it.memory for spot in found.get(it.name, [()])[0][:1]
    ]
    if learned.rows is None or not any(likeness(label, label_in([text])) > 0.5 for label, text in firsts):
        return learned
    return replace(learned, rows=replace(learned.rows, xpath=f"({learned.rows.xpath})[position()>1]"))


def _taught(field: Field, groups: Mapping[int, Group], surveys: Sequence[Survey]) -> Field:
    examples = [
        Example(surveys[page].page, {field.name: _marking(group, surveys[page], many=field.many)})
        for page, group in groups.items()
    ]
    others = [survey.page for page, survey in enumerate(surveys) if page not in groups]
    learned = Teacher(examples, others).on_page(field.name).field
    return replace(field, paths=learned.paths)


def _marking(group: Group, survey: Survey, *, many: bool) -> Marking:
    """Clicks would be taken for a part of a list; texts say that these are all of it."""
    return Marking(texts=texts_of(group)) if many else Marking((_mark(group[0], survey),))


def _mark(spot: Spot, survey: Survey) -> Mark:
    return Mark(survey.page.node_ids[spot.element], spot.attribute, "" if spot.attribute else spot.text)


def _covers(found: Group, column: Group) -> bool:
    texts = set(texts_of(found))
    return len(found) >= _ROWS_KEPT * len(column) and fmean(it.text in texts for it in column) >= _ROWS_KEPT
