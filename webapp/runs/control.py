"""What a user may do to a run. Asking twice, or too late, changes nothing."""

from django.db import transaction
from django.utils import timezone

from extraction.messages import GidError, Message, say
from webapp.administration.limits import require_free_run
from webapp.facts.gone import unmark_gone
from webapp.projects.models import Project
from webapp.runs.models import Run, RunPage
from webapp.runs.staffing import dismiss, hire


@transaction.atomic
def pause_run(run: Run, problem: Message | None = None) -> None:
    run = Run.locked(run.pk)
    if run.state == Run.State.RUNNING:
        run.problem, run.paused_at = problem, timezone.now()
        _become(run, Run.State.PAUSED)


@transaction.atomic
def resume_run(run: Run) -> None:
    run = Run.locked(run.pk)
    if run.state == Run.State.PAUSED:
        run.problem = None
        _become(run, Run.State.RUNNING)


@transaction.atomic
def cancel_run(run: Run, problem: Message | None = None) -> None:
    """The rows that it has collected stay."""
    run = Run.locked(run.pk)
    if run.state in (Run.State.RUNNING, Run.State.PAUSED):
        run.problem = problem
        _become(run, Run.State.CANCELLING)


@transaction.atomic
def retry_failures(run: Run) -> None:
    """The run goes on with the pages that gave nothing, and with the specs that it began with."""
    Project.objects.select_for_update(no_key=True).get(pk=run.project_id)
    run = Run.locked(run.pk)
    if run.project.runs.filter(pk__gt=run.pk).exists():
        raise GidError(say("Only the latest run can be retried. Start a new one."))
    if not run.failures or run.state == Run.State.CANCELLING:
        return
    require_free_run(run.project)
    failures = run.pages.filter(state__in=RunPage.FAILURES)
    run.pending += failures.update(state=RunPage.State.PENDING, reason=None, shift_id=None, crashes=0)
    run.blocked = run.disallowed = run.failed = run.not_reached = 0
    run.finished_at = run.problem = None
    run.announced, run.announcing_attempts = False, 0
    unmark_gone(run)
    _become(run, Run.State.RUNNING)


def _become(run: Run, state: Run.State) -> None:
    run.state = state
    run.save()
    for shift in run.shifts.all():
        dismiss(shift)
    if run.needs_worker:
        hire(run)
