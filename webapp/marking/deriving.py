"""From what the user taught to a spec."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain

from msgspec.structs import replace

from extraction.domain.label_units import label_unit
from extraction.learning.learn import learn
from extraction.learning.marks import Example
from extraction.messages import Message
from extraction.pages.page import Page
from extraction.specs.apply import apply_spec
from extraction.specs.format import FORMAT, Field, Spec
from extraction.values.proposing import fit_type
from extraction.values.reading import is_bare
from extraction.values.types import NUMERIC_KINDS, Kind, ValueType
from extraction.values.units import convert
from webapp.marking.teaching import Lesson
from webapp.parameters.models import Parameter
from webapp.snapshots.models import Snapshot
from webapp.snapshots.store import load_page

EVIDENCE_PAGES = 20


@dataclass
class Derived:
    spec: Spec  # its fields are named as their parameters are now
    problems: dict[str, Message]
    pages: list[Page]  # the marked ones first


def derive(lesson: Lesson, parameters: Mapping[int, Parameter], pages: Sequence[Page]) -> Derived:
    """A parameter that is not in `parameters` is left out, and its marks wait for its return."""
    examples = _examples(lesson, parameters)
    marked = [example.page for example in examples]
    others = [page for page in pages if page not in marked]
    fields, rows, problems = {}, lesson.rows, {}
    if examples:
        learned = learn(examples, others, lesson.rows)
        fields = {field.name: field for field in learned.spec.fields if field.paths}
        rows, problems = rows or learned.spec.rows, learned.problems
    for parameter_id in lesson.given.keys() & parameters.keys():
        name = parameters[parameter_id].name
        fields[name] = replace(lesson.given[parameter_id], name=name)
    ordered = [(fields[it.name], it) for it in parameters.values() if it.name in fields]
    spec = Spec(FORMAT, tuple(field for field, _ in ordered), rows, steps=tuple(lesson.steps))
    typed = tuple(as_parameter(field, parameter, spec, marked + others) for field, parameter in ordered)
    return Derived(replace(spec, fields=typed), problems, marked + others)


def as_parameter(field: Field, parameter: Parameter, spec: Spec, pages: Sequence[Page]) -> Field:
    """Every site fills a column with values of one type and unit. The first site's values settle what they are."""
    own, wanted = field.type, parameter.type
    if not parameter.type_is_settled and not _can_be_in_unit(own, wanted):
        return field
    if (own.kind, own.unit) == (wanted.kind, wanted.unit):
        return field
    field = replace(field, many=field.many or wanted.kind == Kind.LIST)
    alone = replace(spec, fields=(field,))
    samples = {page: [row[field.name].texts for row in apply_spec(alone, page)] for page in pages}
    fitted = fit_type(wanted.kind, wanted.unit, list(chain.from_iterable(samples.values())))
    firsts = ((page, texts[0]) for page, rows in samples.items() for texts in rows if texts and is_bare(texts[0]))
    bare_unit = label_unit(*first, wanted.unit) if (first := next(firsts, None)) else ""
    return replace(field, type=replace(fitted, bare_unit=bare_unit))


def _can_be_in_unit(own: ValueType, wanted: ValueType) -> bool:
    """Then the unit that was proposed, and that the user has seen, is kept."""
    if not (own.kind in NUMERIC_KINDS and wanted.kind in NUMERIC_KINDS and wanted.unit):
        return False
    return not own.unit or convert(Decimal(1), own.unit, wanted.unit) is not None


def _examples(lesson: Lesson, parameters: Mapping[int, Parameter]) -> list[Example]:
    snapshots = Snapshot.objects.in_bulk(lesson.marks)
    examples = [
        Example(
            load_page(snapshots[snapshot_id]),
            {parameters[pk].name: it for pk, it in markings.items() if pk in parameters and pk not in lesson.given},
        )
        for snapshot_id, markings in lesson.marks.items()
        if snapshot_id in snapshots
    ]
    return [example for example in examples if example.markings]
