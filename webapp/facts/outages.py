"""Which pages gave nothing, and in which runs. A page that always fails takes one row, however many runs meet it."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from webapp.bulk import chunks, insert_all
from webapp.facts.models import FactBase, Outage
from webapp.runs.models import Run, RunPage

DEAD_LINK_STATUSES = ("404", "410")


def outages_in(run: Run) -> QuerySet[Outage]:
    return Outage.objects.filter(Q(until=None) | Q(until__gt=run.pk), project_id=run.project_id, since__lte=run.pk)


def note_outages(base: FactBase, last: Run) -> None:
    """Of every run that has ended, up to that one. The base must be locked."""
    runs = Run.objects.filter(project_id=base.project_id, pk__gt=base.outages_up_to, pk__lte=last.pk)
    for run in runs.exclude(finished_at=None).order_by("pk"):
        _note(run)
        base.outages_up_to = run.pk
    base.save(update_fields=["outages_up_to"])


def forget_outages(base: FactBase, first: Run) -> None:
    """From that run on, since its pages are about to change. The base must be locked."""
    outages = Outage.objects.filter(project_id=base.project_id)
    outages.filter(since__gte=first.pk).delete()
    outages.filter(until__gte=first.pk).update(until=None)
    base.outages_up_to = min(base.outages_up_to, first.pk - 1)
    base.save(update_fields=["outages_up_to"])


def _note(run: Run) -> None:
    """A cancelled run may have come to few pages, so it begins no outage, and ends only those of pages that it read."""
    going = {_identity(it): it for it in outages_in(run)}
    found = {_identity(it): it for it in _unread(run)} if run.failures or run.empty else {}
    ended = [it for identity, it in going.items() if identity not in found]
    if run.state == Run.State.FINISHED:
        insert_all([it for identity, it in found.items() if identity not in going])
    for some in chunks(ended):
        outages = Outage.objects.filter(pk__in=[it.pk for it in some])
        if run.state != Run.State.FINISHED:
            outages = outages.filter(url__in=run.pages.filter(state=RunPage.State.EXTRACTED).values("url"))
        outages.update(until=run.pk)


def _identity(outage: Outage) -> tuple[object, ...]:
    return outage.page_class_id, outage.url, outage.first_url, outage.hides_items, outage.kind == Outage.Kind.END


def _unread(run: Run) -> Iterator[Outage]:
    parts = run.parts.select_related("spec_version").in_bulk()
    before = RunPage.objects.filter(run_id=run.previous_id or 0, key=OuterRef("key"), state=RunPage.State.EXTRACTED)
    first = RunPage.objects.filter(pk=OuterRef("first_id")).order_by().values("url")
    pages = run.pages.filter(state__in=(*RunPage.FAILURES, RunPage.State.EMPTY)).defer("trail").order_by()
    for page in pages.annotate(had_rows=Exists(before), first_url=Subquery(first)).iterator():
        part, url = parts[page.part_id], page.url or page.key
        yield Outage(
            project_id=run.project_id,
            kind=_kind(page, had_rows=page.had_rows),
            page_class_id=part.spec_version.page_class_id,
            url=url,
            first_url=page.first_url or url,
            hides_items=part.spec_at(page.depth).item is not None,
            since=run.pk,
        )


def _kind(page: RunPage, *, had_rows: bool) -> Outage.Kind:
    is_dead = page.reason is not None and page.reason.values.get("status") in DEAD_LINK_STATUSES
    if page.first_id and (is_dead or page.state == RunPage.State.EMPTY):
        return Outage.Kind.END
    return Outage.Kind.BREAK if page.first_id and had_rows else Outage.Kind.SILENCE
