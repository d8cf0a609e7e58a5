"""What follows a run. Its last shift lives until all of that is done, so a worker that dies on the way is replaced."""

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet

from extraction.messages import say
from webapp.runs.models import Run, Shift
from webapp.runs.signals import run_finished
from webapp.runs.staffing import dismiss, hire, holding

MOST_ATTEMPTS = 5


def announce(shift: Shift) -> None:
    with holding(shift) as run:
        run.announcing_attempts += 1
        if is_hopeless := run.announcing_attempts > MOST_ATTEMPTS:  # or the project would never run again
            run.problem = say("Workers kept stopping after this run, so its alerts may be missing. Check the server.")
    if not is_hopeless:
        _send(run)
    with holding(shift) as run:
        run.announced = True
        dismiss(shift)
    _wake_next(run)


def _send(run: Run) -> None:
    """A receiver's own fault is only logged. One of the database passes, and is worth another attempt."""
    for _, answer in run_finished.send_robust(Run, run=run):
        if isinstance(answer, OperationalError | InterfaceError):
            raise answer


def is_early(run: Run) -> bool:
    """Repairs, health and alerts must see a run's rows before those of the next one replace them."""
    return _shifts_of(run.project_id).filter(run_id__lt=run.pk).exists()


@transaction.atomic
def _wake_next(run: Run) -> None:
    """Its job came too early and left. Without this it would wait for the chore."""
    if waiting := _shifts_of(run.project_id).filter(run_id__gt=run.pk).order_by("run_id").first():
        following = Run.locked(waiting.run_id)
        if following.shifts.filter(begun=False).delete()[0]:
            hire(following)


def _shifts_of(project_id: int) -> QuerySet[Shift]:
    return Shift.objects.filter(run__project_id=project_id)
