"""A paused run holds its project's schedule up, but not for long."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from extraction.messages import say
from webapp.alerts.notifying import notify
from webapp.runs.control import cancel_run
from webapp.runs.models import Run
from webapp.schedules.models import Schedule

LONGEST_WAIT = timedelta(hours=1)


def gives_way_at(run: Run) -> datetime | None:
    next_at = Schedule.of(run.project).next_at if run.state == Run.State.PAUSED else None
    return next_at and max(next_at, (run.paused_at or run.started_at) + LONGEST_WAIT)


@transaction.atomic
def cancel_if_in_the_way(run: Run) -> None:
    run = Run.locked(run.pk)
    if (moment := gives_way_at(run)) is None or moment > timezone.now():
        return
    reason = say("Run %(number)s stayed paused, so it was cancelled for the schedule to go on.", number=run.number)
    cancel_run(run, reason)
    if not (run.problem and run.scheduled_for):  # health has told of that, and it may happen at every slot
        notify(run.project, reason, run.get_absolute_url())
