"""The annotator must show a class as its site is now."""

from itertools import islice

from django.db import transaction

from extraction.classes.signature import signature
from webapp.marking.deriving import EVIDENCE_PAGES
from webapp.marking.jobs import ITEMS_SAMPLED
from webapp.pages.classing import admit
from webapp.pages.models import PageClass, ProjectPage
from webapp.pages.reopening import start_opening_again
from webapp.repairs.mending import Sample
from webapp.versions.levels import levels


@transaction.atomic
def show_changed_pages(page_class: PageClass, depth: int, sample: Sample) -> None:
    """The run's own copies can be marked at once. A run keeps no styles, so a worker then opens the pages again."""
    project, pages = page_class.project, {it.key: page for it, page in sample.items()}
    if depth:
        wanted = [
            ProjectPage.at(project, it.url, is_item=True, page_class=page_class) for it in islice(sample, ITEMS_SAMPLED)
        ]
        items = project.pages.filter(is_item=True)
        (items.filter(page_class=page_class) | items.filter(key__in=pages)).delete()
        entries = ProjectPage.objects.bulk_create(wanted)
    else:
        page_class.signature = signature(next(iter(sample.values())))
        page_class.save(update_fields=["signature"])
        entries = list(page_class.pages.filter(key__in=pages, is_item=False))
    for entry in entries:
        admit(entry, pages[entry.key])
    if version := page_class.spec_version:
        steps = [step for level in levels(version.spec)[depth : depth + 1] for step in level.steps]
        start_opening_again(project, page_class.stored_pages(items=depth > 0)[:EVIDENCE_PAGES], steps)
