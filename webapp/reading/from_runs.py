"""The articles that a run collects, put on the project's shelf."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import Q

from extraction.specs.format import Spec
from webapp.reading.models import Document
from webapp.runs.models import Run, RunPage

AT_ONCE = 500


def shelve_articles(run: Run) -> None:
    """Only pages with an article text field: reading every page of a catalogue would cost more than its runs do."""
    wanted = Q(pk=None)
    for part in run.parts.select_related("spec_version"):
        wanted |= Q(part=part, depth__in=list(_depths_with_article(part.spec_version.spec)))
    pages = run.pages.filter(wanted, state=RunPage.State.EXTRACTED, snapshot__isnull=False).exclude(url="")
    last_id = 0
    while some := list(pages.filter(pk__gt=last_id).select_related("snapshot")[:AT_ONCE]):
        _shelve(run, {page.key: page for page in some})
        last_id = some[-1].pk


def _depths_with_article(spec: Spec, depth: int = 0) -> Iterator[int]:
    if any(field.is_article for field in spec.fields):
        yield depth
    if spec.item:
        yield from _depths_with_article(spec.item.spec, depth + 1)


@transaction.atomic
def _shelve(run: Run, pages: dict[str, RunPage]) -> None:
    documents = Document.objects.filter(project=run.project_id, key__in=pages)
    Document.objects.bulk_create(
        (Document(project_id=run.project_id, key=key, url=page.url, site=page.site) for key, page in pages.items()),
        ignore_conflicts=True,
    )
    # A project's own page keeps the copy that can be marked. The others take the newest, which expires last.
    renewed = list(documents.filter(page=None).select_related("snapshot").only("key", "snapshot__blob"))
    changed = []
    for document in renewed:
        older, document.snapshot = document.snapshot, pages[document.key].snapshot
        if not (older and document.snapshot and older.blob_id == document.snapshot.blob_id):
            changed.append(document.pk)
    Document.objects.bulk_update(renewed, ["snapshot"])
    documents.filter(pk__in=changed).read_again()
