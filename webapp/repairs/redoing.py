"""A wrong value is worse than none: what a broken spec read is taken back, and its pages are read again."""

from collections.abc import Sequence

from django.db import transaction

from extraction.messages import GidError, say
from webapp.facts.gone import mark_gone, unmark_gone
from webapp.facts.models import FactBase
from webapp.facts.rebuilding import request_rebuild
from webapp.facts.recording import forget_rows
from webapp.facts.trend import note_trend
from webapp.runs.models import Run, RunPage, RunPart
from webapp.runs.starting import start_run


@transaction.atomic
def withdraw_rows(run: Run, parts: Sequence[RunPart]) -> None:
    """The facts that they had replaced, or had made seem gone, hold again. The pages' copies stay."""
    run = Run.locked(run.pk)
    pages = run.pages.filter(part__in=parts)
    filled = dict(pages.filter(row_count__gt=0).values_list("pk", "row_count"))
    unmark_gone(run)
    forget_rows(run, filled)
    reason = say("The spec no longer fitted this page, so its rows were taken back. A later run reads it again.")
    pages.filter(row_count__gt=0).update(row_count=0)
    emptied = pages.filter(state=RunPage.State.EXTRACTED).update(state=RunPage.State.EMPTY, reason=reason)
    run.tally(RunPage.State.EXTRACTED, -emptied)
    run.tally(RunPage.State.EMPTY, emptied)
    run.row_count -= sum(filled.values())
    run.save()
    base = FactBase.locked(run.project_id)
    if base.stale or run.project.observations.filter(run_id__gt=run.pk).exists():
        request_rebuild(base)  # later rows have been set against the withdrawn ones
    else:
        mark_gone(base, run)
        note_trend(run.project)


def read_again(run: Run, *, fetch: bool = False) -> Run | None:
    """None if no run can start now. Then one is going or will be, and it does the same."""
    try:
        return start_run(run.project, on_stored_pages=not fetch)
    except GidError:
        return None
