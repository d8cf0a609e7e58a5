from datetime import timedelta

from django.db import models, transaction
from django.utils import timezone

from webapp.projects.models import Project
from webapp.schedules.timed import Timed
from webapp.schedules.timing import Timing

GRACE = timedelta(minutes=10)


class Schedule(Timed):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="schedule")
    finds_pages = models.BooleanField(default=False)
    proposes_sites = models.BooleanField(default=False)
    explored_at = models.DateTimeField(null=True)  # when it last did either

    @classmethod
    def of(cls, project: Project) -> "Schedule":
        return getattr(project, "schedule", None) or cls(project_id=project.pk)

    @property
    def is_overdue(self) -> bool:
        return self.next_at is not None and self.next_at < timezone.now() - GRACE


@transaction.atomic
def set_schedule(project: Project, timing: Timing | None, **options: bool) -> Schedule:
    """Under the row's lock, or a slot that the clock has just claimed could be written back as due."""
    schedule = Schedule.objects.select_for_update().update_or_create(project=project, defaults=options)[0]
    schedule.set_timing(timing)
    schedule.save()
    return schedule


class Gap(models.Model):
    """Slots in a row that gave no run."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="gaps")
    first = models.DateTimeField()
    last = models.DateTimeField()
    count = models.PositiveIntegerField()
    was_busy = models.BooleanField()  # with another run; otherwise Gid was down

    class Meta:
        ordering = ["-id"]


class ProposedSite(models.Model):
    """A site that the project's query finds now. It stays after it is declined, so as not to be proposed again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="proposed_sites")
    site = models.CharField(max_length=300)
    url = models.TextField()
    title = models.TextField(blank=True)
    is_open = models.BooleanField(default=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "site"], name="site_proposed_once")]
