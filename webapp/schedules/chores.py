from django.utils import timezone

from webapp.clock import every
from webapp.runs.models import Run, Shift
from webapp.runs.starting import start_run
from webapp.schedules.jobs import explore_if_due
from webapp.schedules.models import Schedule
from webapp.schedules.paused import cancel_if_in_the_way
from webapp.schedules.timed import Due, serve_due


@every(1)
def start_due_runs() -> None:
    """A slot that comes during a run waits for its end, and for what follows it: a repair may change the spec."""
    going = Run.objects.filter(finished_at=None).values("project")
    staffed = Shift.objects.values("run__project")
    serve_due(Schedule.objects.exclude(project__in=going).exclude(project__in=staffed), _start)


@every(10)
def clear_the_way() -> None:
    going = Run.objects.filter(finished_at=None, project__schedule__next_at__lte=timezone.now())
    for run in going.filter(state=Run.State.PAUSED):
        cancel_if_in_the_way(run)


def _start(schedule: Schedule, due: Due) -> None:
    project = schedule.project
    if due.missed:
        first, last = due.missed[0], due.missed[-1]
        was_busy = project.runs.filter(started_at__lte=first, finished_at__gte=last).exists()
        project.gaps.create(first=first, last=last, count=len(due.missed), was_busy=was_busy)
    start_run(project, scheduled_for=due.slot)
    explore_if_due(schedule)
