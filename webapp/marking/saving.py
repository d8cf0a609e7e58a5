"""A draft becomes the class's next spec version."""

from django.db import transaction
from msgspec.structs import replace

from extraction.messages import GidError, Message, say
from extraction.repair.memory import remember
from extraction.specs.files import check_spec
from extraction.specs.format import Item, Spec
from webapp.marking.bench import Bench
from webapp.marking.deriving import EVIDENCE_PAGES, derive
from webapp.marking.teaching import Lesson
from webapp.marking.versions import save_version
from webapp.pages.classing import parsed_pages
from webapp.tasks.models import Task


def save_draft(bench: Bench, note: Message | None = None, *, over_newer: bool = False) -> None:
    draft, page_class = bench.draft, bench.page_class
    if bench.is_as_saved:
        return
    spec = _spec(bench, draft.teaching.page, items=False)
    fields = list(spec.fields)
    if draft.teaching.item_link and (item := _spec(bench, draft.teaching.item, items=True)).fields:
        spec = replace(spec, item=Item(draft.teaching.item_link, item))
        fields += item.fields
    if not fields:
        raise GidError(say("Nothing is marked yet. Click a value on the page first."))
    spec = replace(spec, paging=draft.teaching.paging, signature=page_class.signature)
    check_spec(spec)
    by_name = {parameter.name: parameter for parameter in bench.parameters.values()}
    with transaction.atomic():
        save_version(
            page_class,
            spec,
            {field.name: by_name[field.name].pk for field in fields},
            base_id=page_class.spec_version_id if over_newer else draft.base_id,
            author=draft.user,
            note=note,
            teaching=draft.teaching,
        )
        page_class.drafts.filter(user=draft.user).delete()
        # What was said while the pages were chosen must not follow the user to the facts.
        bench.project.tasks.filter(state=Task.State.DONE, work__startswith="webapp.pages.").delete()


def _spec(bench: Bench, lesson: Lesson, *, items: bool) -> Spec:
    derived = derive(lesson, bench.parameters, parsed_pages(bench.page_class, EVIDENCE_PAGES, items=items))
    return remember(derived.spec, derived.pages)
