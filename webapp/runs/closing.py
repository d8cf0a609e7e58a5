"""The end of a shift, and of a run."""

from django.utils import timezone

from extraction.messages import say
from webapp.runs.ledger import Ledger
from webapp.runs.models import Link, Run, RunPage, Shift
from webapp.runs.outcomes import Outcome
from webapp.runs.staffing import dismiss, hire, holding

GIVEN_UP_AT_ONCE = 1000


def give_up_pending(shift: Shift) -> None:
    """Through the ledger, so that a list keeps the rows of the items that were not reached."""
    ledger, reason = Ledger(shift.run), say("The run was cancelled before this page.")
    while True:
        with holding(shift) as run:
            pages = run.pages.filter(state=RunPage.State.PENDING).order_by()[:GIVEN_UP_AT_ONCE]
            if not pages:
                return
            ledger.write(run, [Outcome(page, RunPage.State.NOT_REACHED, reason) for page in pages])


def leave(shift: Shift) -> bool:
    """The last shift to leave ends the run. Then the answer is True, and the shift stays to announce it."""
    with holding(shift) as run:
        is_last = not run.shifts.filter(begun=True).exclude(pk=shift.pk).exists()
        if run.pending or not is_last:
            dismiss(shift)
            if is_last:
                hire(run)
            return False
        if run.is_going:
            run.state = Run.State.CANCELLED if run.state == Run.State.CANCELLING else Run.State.FINISHED
            run.finished_at = timezone.now()
            run.shifts.exclude(pk=shift.pk).delete()
            _tidy(run)
        return True


def _tidy(run: Run) -> None:
    """Drops what only a retry could need."""
    spent = Link.objects.filter(run__project_id=run.project_id)
    (spent.exclude(run=run) if run.failures else spent).delete()
    run.pages.filter(state=RunPage.State.EXTRACTED, trail__isnull=False).update(trail=None)
