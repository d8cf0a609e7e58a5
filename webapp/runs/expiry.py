"""Old runs' lists of pages go with their stored pages. A run keeps its counts, and a fact says where it came from."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.running.shortcut import Knowledge
from webapp.deleting import delete_in_parts
from webapp.facts.models import FactBase
from webapp.facts.outages import note_outages
from webapp.runs.models import Run


def expire_page_lists() -> None:
    if not settings.SNAPSHOT_DAYS:
        return
    edge = timezone.now() - timedelta(days=settings.SNAPSHOT_DAYS)
    old = Run.objects.filter(pages_expired=False, announced=True, finished_at__lt=edge)
    for project_id in list(old.order_by().values_list("project", flat=True).distinct()):
        runs = Run.objects.filter(project_id=project_id)
        for run in old.filter(project_id=project_id).exclude(pk__in=_still_needed(runs)).order_by("pk"):
            _expire(run)


def _expire(run: Run) -> None:
    """Outages are noted first, while the pages that they are read from are there: the next run's need these too."""
    with transaction.atomic():
        note_outages(FactBase.locked(run.project_id), Run.objects.filter(previous=run).first() or run)
    delete_in_parts(run.pages.all())
    run.parts.update(knowledge=Knowledge())
    Run.objects.filter(pk=run.pk).update(pages_expired=True)


def _still_needed(runs: QuerySet[Run]) -> list[int]:
    """A retry, the next run, health and the current facts' stored pages each rely on the latest run of some kind."""
    fetched = runs.filter(on_stored_pages=False).exclude(finished_at=None)
    kinds = (
        runs.exclude(finished_at=None),
        runs.filter(verdict__isnull=False),
        fetched.exclude(extracted=0, empty=0),
        fetched.exclude(extracted=0),
    )
    return [pk for kind in kinds for pk in kind.values_list("pk", flat=True)[:1]]
