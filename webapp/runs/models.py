from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.encoding import uri_to_iri
from django.utils.translation import pgettext_lazy

from accounts.models import User
from extraction.fetching.plan import Stop
from extraction.fetching.response import Validators
from extraction.messages import Message
from extraction.running.paging import Trail
from extraction.running.shortcut import Knowledge
from extraction.specs.format import Spec
from webapp.fields import struct_field
from webapp.marking.models import SpecVersion
from webapp.projects.models import Project
from webapp.runs.cells import PackedRow
from webapp.snapshots.models import Snapshot
from webapp.versions.levels import levels


class Run(models.Model):
    """Whoever changes a run or its pages holds this row's lock (`Run.locked`), so the counts are always right."""

    class State(models.TextChoices):
        RUNNING = "running", pgettext_lazy("run", "running")
        PAUSED = "paused", pgettext_lazy("run", "paused")
        CANCELLING = "cancelling", pgettext_lazy("run", "cancelling")
        FINISHED = "finished", pgettext_lazy("run", "finished")
        CANCELLED = "cancelled", pgettext_lazy("run", "cancelled")

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField()  # within the project
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    problem: Message | None = struct_field(Message, null=True)  # why it stopped by itself
    is_cut_short = models.BooleanField(default=False)  # it reached the limit of pages
    started_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    scheduled_for = models.DateTimeField(null=True)  # the schedule's slot, if a schedule started it
    on_stored_pages = models.BooleanField(default=False)
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # the last one that fetched
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)  # None while the run is going, paused or not
    paused_at = models.DateTimeField(null=True)  # the last time
    announced = models.BooleanField(default=False)  # every receiver of `run_finished` has had its turn
    announcing_attempts = models.PositiveSmallIntegerField(default=0)
    pages_expired = models.BooleanField(default=False)  # only their counts are left
    row_count = models.IntegerField(default=0)
    # How many pages are in each state of RunPage.
    pending = models.IntegerField(default=0)
    extracted = models.IntegerField(default=0)
    empty = models.IntegerField(default=0)
    blocked = models.IntegerField(default=0)
    disallowed = models.IntegerField(default=0)
    failed = models.IntegerField(default=0)
    not_reached = models.IntegerField(default=0)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["project"], condition=models.Q(finished_at=None), name="one_run_at_a_time"),
            models.UniqueConstraint(fields=["project", "number"], name="run_number_once_a_project"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.project_id, self.pk])

    @classmethod
    def locked(cls, run_id: int) -> "Run":
        """The run as it is now, held until the transaction ends."""
        return cls.objects.select_for_update(no_key=True).get(pk=run_id)

    def tally(self, state: str, change: int) -> None:
        setattr(self, state, getattr(self, state) + change)

    @property
    def is_going(self) -> bool:
        return self.finished_at is None

    @property
    def needs_worker(self) -> bool:
        """Such a run always has a shift, so looking after the shifts is enough to revive it."""
        return self.state != Run.State.PAUSED and (self.is_going or not self.announced)

    @property
    def is_complete(self) -> bool:
        """Every page was read."""
        return self.state == Run.State.FINISHED and not self.failures and not self.is_cut_short

    @property
    def failures(self) -> int:
        return self.blocked + self.disallowed + self.failed + self.not_reached

    @property
    def pages_done(self) -> int:
        return self.extracted + self.empty + self.failures

    @property
    def page_count(self) -> int:
        return self.pages_done + self.pending

    @property
    def duration(self) -> timedelta:
        return (self.finished_at or timezone.now()) - self.started_at

    @property
    def time_taken(self) -> str:
        return str(timedelta(seconds=round(self.duration.total_seconds())))


class RunPart(models.Model):
    """One class's share of a run: the spec as it was at the start, and what is known about skipping the browser."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="parts")
    spec_version = models.ForeignKey(SpecVersion, models.CASCADE, related_name="+")
    knowledge: Knowledge = struct_field(Knowledge, default=Knowledge)

    def spec_at(self, depth: int) -> Spec:
        return levels(self.spec_version.spec)[depth]


class Shift(models.Model):
    """One job's turn at a run. Deleting it frees the pages that it leased, and its worker may write no more."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="shifts")
    queue = models.CharField(max_length=20)
    queued_at = models.DateTimeField(default=timezone.now)
    begun = models.BooleanField(default=False)
    seen_at = models.DateTimeField(default=timezone.now)  # by the database's clock, which all machines share

    @property
    def job_id(self) -> str:
        return f"shift-{self.pk}"


class RunPage(models.Model):
    class State(models.TextChoices):
        PENDING = "pending", pgettext_lazy("page of a run", "waiting")
        EXTRACTED = "extracted", pgettext_lazy("page of a run", "extracted")
        EMPTY = "empty", pgettext_lazy("page of a run", "empty")
        BLOCKED = "blocked", pgettext_lazy("page of a run", "blocked")
        DISALLOWED = "disallowed", pgettext_lazy("page of a run", "disallowed")
        FAILED = "failed", pgettext_lazy("page of a run", "failed")
        NOT_REACHED = "not_reached", pgettext_lazy("page of a run", "not reached")

    FAILURES = (State.BLOCKED, State.DISALLOWED, State.FAILED, State.NOT_REACHED)

    # Every index slows a run down, so those of foreign keys are left out or made partial.
    run = models.ForeignKey(Run, models.CASCADE, related_name="pages", db_index=False)
    part = models.ForeignKey(RunPart, models.DO_NOTHING, related_name="pages", db_index=False, db_constraint=False)
    url = models.TextField(blank=True)  # as it was asked for; an uploaded page has none
    key = models.CharField(max_length=64)  # as in ProjectPage
    site = models.CharField(max_length=300, blank=True)
    depth = models.PositiveSmallIntegerField(default=0)  # 0 for a class's own page, 1 for an item of its list
    trail: Trail | None = struct_field(Trail, null=True)  # set if paging led here
    first_id = models.BigIntegerField(null=True)  # the page that this paging began at
    shift_id = models.BigIntegerField(null=True)  # the lease
    crashes = models.PositiveSmallIntegerField(default=0)

    state = models.CharField(max_length=12, choices=State, default=State.PENDING)
    reason: Message | None = struct_field(Message, null=True)
    via = models.CharField(max_length=10, blank=True)
    why: Message | None = struct_field(Message, null=True)  # why it went that way
    stop = models.CharField(max_length=20, blank=True)  # why paging ended here
    trusted_on = models.CharField(max_length=20, blank=True)
    validators: Validators | None = struct_field(Validators, null=True)
    snapshot = models.ForeignKey(Snapshot, models.SET_NULL, null=True, related_name="+")
    earlier_snapshots: list[int] = struct_field(list[int], default=list)  # if paging in the browser replaced records
    row_count = models.PositiveIntegerField(default=0)  # a row with an item is the item page's

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "key", "part", "depth"], name="page_once_a_run")]
        indexes = [
            models.Index(fields=["run", "state", "shift_id", "site", "id"], name="run_pages_by_state"),
            models.Index(fields=["first_id"], condition=models.Q(first_id__isnull=False), name="later_pages"),
        ]

    @property
    def is_on_web(self) -> bool:
        return self.url.startswith(("http://", "https://"))

    @property
    def address(self) -> str:
        return uri_to_iri(self.url.partition("://")[2])

    @property
    def head_id(self) -> int:
        return self.first_id or self.pk

    @property
    def stop_message(self) -> Message | None:
        return Stop(self.stop).message if self.stop else None


class Link(models.Model):
    """A list's row on its way to be joined with its item page. Kept only while the run may still go on."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="links")
    source_id = models.BigIntegerField(db_index=True)
    item_id = models.BigIntegerField(db_index=True)
    row: PackedRow = struct_field(PackedRow)
