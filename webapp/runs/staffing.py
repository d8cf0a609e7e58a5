"""Getting workers to a run, and knowing that they are still there."""

import contextlib
import threading
from collections.abc import Iterator
from datetime import timedelta

from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.db.models.functions import Now

from webapp.queues import QueueName, wake
from webapp.runs.models import Run, RunPage, Shift

LONGEST_JOB_SECONDS = 6 * 3600  # a shift lasts a minute, but it lets a list that loads more and more come to its end
HEARTBEAT_SECONDS = 1.5
LONGEST_SILENCE = timedelta(seconds=6)


class DismissedError(Exception):
    """The run was paused or cancelled, or the worker was taken for dead."""


def hire(run: Run) -> None:
    """Queues one more job for the run, unless one is waiting already. Call it with the run locked."""
    from webapp.runs.jobs import work_shift  # it hires its own successor

    queue: QueueName = "scheduled" if run.scheduled_for else "runs"
    if run.state == Run.State.CANCELLING:
        queue = "interactive"
    shift, is_new = run.shifts.get_or_create(queue=queue, begun=False, defaults={"seen_at": Now()})
    if is_new:
        wake(queue, work_shift, shift.pk, job_id=shift.job_id, timeout=LONGEST_JOB_SECONDS)


def dismiss(shift: Shift, *, crashed: bool = False) -> None:
    """Call it with the run locked."""
    leased = RunPage.objects.filter(run_id=shift.run_id, state=RunPage.State.PENDING, shift_id=shift.pk)
    leased.update(shift_id=None, crashes=F("crashes") + int(crashed))
    Shift.objects.filter(pk=shift.pk).delete()


@contextlib.contextmanager
def holding(shift: Shift) -> Iterator[Run]:
    """A transaction in which the shift may change its run. The run is saved at the end."""
    with transaction.atomic():
        run = Run.locked(shift.run_id)
        if not Shift.objects.filter(pk=shift.pk).exists():
            raise DismissedError
        yield run
        run.save()
        show_life(shift)


def show_life(shift: Shift) -> None:
    Shift.objects.filter(pk=shift.pk).update(seen_at=Now())


@contextlib.contextmanager
def heartbeat(shift: Shift) -> Iterator[None]:
    """In a thread, so that a page that takes long to read is not taken for a crash."""
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(HEARTBEAT_SECONDS):
            with contextlib.suppress(DatabaseError):  # the shift itself will meet the same fault
                show_life(shift)
        connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
