"""New paths for what was found again. The learner makes them, as it would from a user's marks."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from extraction.learning.learn import learn
from extraction.learning.marks import Example, Mark, Marking
from extraction.learning.repeats import implied_rows
from extraction.learning.teaching import Teacher
from extraction.pages.text import tidy
from extraction.records.steps import spread
from extraction.repair.evidence import likeness
from extraction.repair.finding import SURE, SURE_LIST, Guess, chance_of, texts_of
from extraction.repair.inquiry import Inquiry
from extraction.repair.memory import matches
from extraction.repair.survey import Group, Spot, Survey, label_in
from extraction.specs.format import FORMAT, Field, Rows, Spec
from extraction.specs.rows import find_records

_CLICKED_ROWS = 8
_ROWS_KEPT = 0.9  # the share of a column's values that the new paths must find
_UNLIKELY = 0.03  # a value with no more chance than this is a stray


def relearned_field(field: Field, guesses: Mapping[int, Guess], inquiry: Inquiry) -> Field | None:
    """Each sure page teaches alone, and all teach together; the paths that the pages agree with best win."""
    needed = SURE_LIST if field.many else SURE
    sure = sorted((page for page in guesses if guesses[page].chance >= needed), key=lambda it: -guesses[it].chance)
    absent = [page for page in guesses if guesses[page].chance < _UNLIKELY]
    lessons = dict.fromkeys([(*sure, *absent), tuple(sure), *((page,) for page in sure)]) if sure else ()
    best, best_support = None, 0.0
    for pages in lessons:
        groups = {page: guesses[page].group if page in sure else () for page in pages}
        taught = _taught(field, groups, inquiry.surveys)
        found = matches(Spec(FORMAT, (taught,)), inquiry.surveys)[field.name]
        chances = [chance_of(texts_of(found[page]), inquiry.options(field, page)) for page in guesses if found[page]]
        agreed = [page for page in sure if texts_of(found[page]) == texts_of(guesses[page].group)]
        strays = sum(chance < _UNLIKELY for chance in chances)
        if len(agreed) >= len(sure) / 2 and strays <= len(chances) / 4 and sum(chances) - strays > best_support:
            best, best_support = taught, sum(chances) - strays
    return best


def relearned_rows(fields: Sequence[Field], columns: Mapping[str, Group], page: int, inquiry: Inquiry) -> Spec | None:
    """The rule for the rows and the fields in them. A field that does not get just its column is left out."""
    survey = inquiry.surveys[page]
    markings = {name: _some_clicks(group, survey) for name, group in columns.items()}
    examples, others = [Example(survey.page, markings)], [it.page for it in inquiry.surveys if it is not survey]
    rows = implied_rows(Teacher(examples, others), list(markings))
    if rows is None:
        # The learner sees rows where two lists run side by side, so a lone column is shown to it twice.
        twice = dict.fromkeys(("first", "second"), markings[max(columns, key=lambda name: len(columns[name]))])
        rows = implied_rows(Teacher([Example(survey.page, twice)], others), list(twice))
    if rows is None:
        return None
    if _begins_with_headers(rows, fields, survey):
        rows = replace(rows, xpath=f"({rows.xpath})[position()>1]")
    paths = {it.name: it.paths for it in learn(examples, others, rows).spec.fields if it.in_row}
    spec = Spec(FORMAT, tuple(replace(it, paths=paths[it.name]) for it in fields if it.name in paths), rows)
    found = matches(spec, [survey])
    right = tuple(it for it in spec.fields if _is_column(found[it.name][0], columns[it.name]))
    return replace(spec, fields=right) if right else None


def _some_clicks(column: Group, survey: Survey) -> Marking:
    """On half of the rows at most, so that the others test the new paths."""
    clicked = spread(column, max(2, min(_CLICKED_ROWS, len(column) // 2)))
    return Marking(tuple(_mark(spot, survey) for spot in clicked))


def _begins_with_headers(rows: Rows, fields: Sequence[Field], survey: Survey) -> bool:
    """In a table that is built of `div`, the headers pass for the first row."""
    records = find_records(rows, survey.page.root) if rows.layout == "records" else []
    texts = [tidy(text) for record in records[:1] for it in record.elements for text in it.itertext()]
    labels = [field.memory.look.label for field in fields if field.memory]
    has_header = any(likeness(label, label_in([text])) > 0.5 for label in labels for text in texts)
    # In cards every record has the labels.
    return has_header and len(records) > 1 and not any(text in records[1].text for text in texts if label_in([text]))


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
    return Marking(texts=texts_of(group)) if many or not group else Marking((_mark(group[0], survey),))


def _mark(spot: Spot, survey: Survey) -> Mark:
    return Mark(survey.page.node_ids[spot.element], spot.attribute, "" if spot.attribute else spot.text)


def _is_column(found: Group, column: Group) -> bool:
    """Rows before and after the column may be new, but among its own rows there must be little else."""
    among = [spot.text for spot in found if spot.end >= column[0].start and spot.start <= column[-1].end]
    shared = (Counter(among) & Counter(texts_of(column))).total()
    return shared >= _ROWS_KEPT * max(len(column), len(among))
