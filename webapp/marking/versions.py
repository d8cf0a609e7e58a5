"""The one way that a class gets a new spec."""

from collections.abc import Iterable, Mapping

from django.db import transaction
from django.db.models import Max

from accounts.models import User
from extraction.messages import GidError, Message, say
from extraction.running.joining import all_fields
from extraction.specs.format import Spec
from extraction.values.types import ValueType
from webapp.marking.models import SpecVersion
from webapp.marking.teaching import Lesson, Teaching
from webapp.pages.models import PageClass
from webapp.parameters.models import MAX_UNIT, Parameter


class StaleVersionError(GidError):
    pass


@transaction.atomic
def save_version(
    page_class: PageClass,
    spec: Spec,
    binding: dict[str, int],
    *,
    base_id: int | None,
    author: User | None,
    note: Message | None = None,
    teaching: Teaching | None = None,
) -> SpecVersion:
    """`base_id` is the version that the change was made on. If another has been saved since, it is refused."""
    if PageClass.objects.select_for_update().get(pk=page_class.pk).spec_version_id != base_id:
        raise StaleVersionError(say("A newer version of this spec was saved while you worked. Your work is kept."))
    earlier = page_class.versions.filter(pk=base_id or 0).values_list("binding", flat=True).first() or {}
    page_class.spec_version = page_class.versions.create(
        project_id=page_class.project_id,
        number=(page_class.versions.aggregate(last=Max("number"))["last"] or 0) + 1,
        spec=spec,
        binding=binding,
        teaching=teaching or teaching_of(spec, binding),
        author=author,
        note=note,
    )
    page_class.save(update_fields=["spec_version"])
    bound = Parameter.objects.filter(project_id=page_class.project_id, pk__in=binding.values())
    _settle_types(page_class, list(bound), {binding.get(it.name): it.type for it in all_fields(spec)})
    # One that the spec filled already may have been unticked since, and a repair or a new type must not tick it.
    bound.exclude(pk__in=earlier.values()).update(accepted=True, touched=True)
    return page_class.spec_version


def typed_by_marks(page_class: PageClass, parameters: Iterable[Parameter]) -> list[Parameter]:
    """Those whose type rests on this class's marks alone: nobody chose it, and no other class fills the column."""
    others = PageClass.objects.filter(project_id=page_class.project_id, spec_version__isnull=False)
    bindings = others.exclude(pk=page_class.pk).values_list("spec_version__binding", flat=True)
    shared = {parameter_id for binding in bindings for parameter_id in binding.values()}
    return [it for it in parameters if it.type_is_from_marks and it.pk not in shared]


def _settle_types(page_class: PageClass, parameters: list[Parameter], types: Mapping[int | None, ValueType]) -> None:
    """Each is saved by itself, since the facts follow a new type by that signal."""
    following = typed_by_marks(page_class, parameters)
    for it in parameters:
        marked = types.get(it.pk, it.type)
        if not it.type_is_settled or (it in following and (it.kind, it.unit) != (marked.kind, marked.unit)):
            it.kind, it.unit = marked.kind, marked.unit[:MAX_UNIT]
            it.type_is_settled = it.type_is_from_marks = True
            it.save(update_fields=["kind", "unit", "type_is_settled", "type_is_from_marks"])


def teaching_of(spec: Spec, binding: dict[str, int]) -> Teaching:
    """Lets the annotator open a spec that came without marks."""

    def lesson(part: Spec) -> Lesson:
        given = {binding[field.name]: field for field in part.fields if field.name in binding}
        return Lesson(given=given, rows=part.rows, steps=list(part.steps), looked_for=list(binding.values()))

    if spec.item is None:
        return Teaching(lesson(spec), Lesson(), paging=spec.paging)
    return Teaching(lesson(spec), lesson(spec.item.spec), spec.item.link, spec.paging)
