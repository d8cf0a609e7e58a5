from django.db.models import Q
from django.utils import timezone

from webapp.clock import every
from webapp.health.keeping import report_stall
from webapp.health.standing import stall_of
from webapp.projects.models import Project
from webapp.runs.models import Run
from webapp.schedules.models import GRACE


@every(30)
def report_stalls() -> None:
    """A late slot with no run in its way is about to be caught up, and needs no alarm."""
    held_up = Q(
        schedule__next_at__lt=timezone.now() - GRACE, pk__in=Run.objects.filter(finished_at=None).values("project")
    )
    for project in Project.objects.filter(held_up | Q(schedule__problem__isnull=False)):
        if reason := stall_of(project):
            report_stall(project, reason)
    scheduled = Run.objects.filter(finished_at=None, scheduled_for__isnull=False).select_related("project")
    for run in scheduled.filter(state=Run.State.PAUSED):
        if run.problem:  # it has paused by itself
            report_stall(run.project, run.problem)
