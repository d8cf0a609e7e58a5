"""The one way that a class gets a new spec."""

from django.db import transaction
from django.db.models import Max

from accounts.models import User
from extraction.messages import GidError, Message, say
from extraction.specs.format import Spec
from webapp.marking.models import SpecVersion
from webapp.marking.teaching import Lesson, Teaching
from webapp.pages.models import PageClass
from webapp.parameters.models import Parameter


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
    bound.update(accepted=True, touched=True, type_is_settled=True)
    return page_class.spec_version


def teaching_of(spec: Spec, binding: dict[str, int]) -> Teaching:
    """Lets the annotator open a spec that came without marks."""

    def lesson(part: Spec) -> Lesson:
        given = {binding[field.name]: field for field in part.fields if field.name in binding}
        return Lesson(given=given, rows=part.rows, steps=list(part.steps), looked_for=list(binding.values()))

    if spec.item is None:
        return Teaching(lesson(spec), Lesson(), paging=spec.paging)
    return Teaching(lesson(spec), lesson(spec.item.spec), spec.item.link, spec.paging)
