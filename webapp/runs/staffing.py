"""Getting workers to a run."""

from django.db.models import F

from webapp.queues import QueueName, wake
from webapp.runs.models import Run, RunPage, Shift

LONGEST_JOB_SECONDS = 6 * 3600  # a shift lasts a minute, but it lets a list that loads more and more come to its end


def hire(run: Run) -> None:
    """Queues one more job for the run."""
    from webapp.runs.jobs import work_shift  # it hires its own successor

    queue: QueueName = "scheduled" if run.scheduled_for else "runs"
    if run.state == Run.State.CANCELLING:
        queue = "interactive"
    shift = run.shifts.create(queue=queue)
    wake(queue, work_shift, shift.pk, job_id=shift.job_id, timeout=LONGEST_JOB_SECONDS)


def dismiss(shift: Shift, *, crashed: bool = False) -> None:
    """Call it with the run locked."""
    leased = RunPage.objects.filter(run_id=shift.run_id, state=RunPage.State.PENDING, shift_id=shift.pk)
    leased.update(shift_id=None, crashes=F("crashes") + int(crashed))
    Shift.objects.filter(pk=shift.pk).delete()
