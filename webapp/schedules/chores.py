from webapp.clock import every
from webapp.runs.models import Run
from webapp.runs.starting import start_run
from webapp.schedules.jobs import explore_if_due
from webapp.schedules.models import Schedule
from webapp.schedules.timed import Due, serve_due


@every(1)
def start_due_runs() -> None:
    """A slot that comes during a run waits for its end."""
    going = Run.objects.filter(finished_at=None).values("project")
    serve_due(Schedule.objects.exclude(project__in=going), _start)


def _start(schedule: Schedule, due: Due) -> None:
    project = schedule.project
    if due.missed:
        first, last = due.missed[0], due.missed[-1]
        was_busy = project.runs.filter(started_at__lte=first, finished_at__gte=last).exists()
        project.gaps.create(first=first, last=last, count=len(due.missed), was_busy=was_busy)
    start_run(project, scheduled_for=due.slot)
    explore_if_due(schedule)
