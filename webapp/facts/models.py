"""An observation is what a run saw. Its fact is derived from it, and can be derived again.

A fact is narrow and holds every value's sort key in a column of its own, so that any sort or filter is one quick
scan, and a run has no index of values to keep up.
"""

import secrets
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db import models
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

from accounts.models import User
from extraction.values.types import Kind, ValueType
from webapp.facts.stored import Trace, Values, moment_at, unpacked
from webapp.fields import struct_field
from webapp.marking.models import SpecVersion
from webapp.parameters.models import Parameter
from webapp.projects.models import Project
from webapp.runs.models import Run

DATED_KINDS = (Kind.DATE, Kind.DATETIME)
SLOTS = [f"slot_{number}" for number in range(32)]
# With no constraint and no cascade between the two big tables, each is emptied by one statement.
LOOSE: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False, "db_index": False}


class SortKeyField(models.TextField[str | None, str | None]):
    """Compared byte by byte, whatever the database's locale."""

    def db_type(self, connection: Any) -> str:
        return 'text COLLATE "C"' if connection.vendor == "postgresql" else "text"


class Trend(Struct, frozen=True):
    """The end of one series, kept after each run so that the dashboard need not look for it."""

    parameter_id: int
    label: str
    unit: str
    points: list[tuple[int, Decimal | None]]


class FactBase(models.Model):
    """Whoever derives a project's facts holds this row's lock (`FactBase.locked`)."""

    class Keeps(models.TextChoices):
        REVISIONS = "revisions", _("Only new and changed rows")
        OBSERVATIONS = "observations", _("Every observation, even if nothing changed")

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="fact_base")
    keeps = models.CharField(max_length=12, choices=Keeps, default=Keeps.REVISIONS)
    key: list[int] = struct_field(list[int], default=list)  # the parameters that the user chose, if any
    proposed: dict[int, list[int]] = struct_field(dict[int, list[int]], default=dict)  # keys of lists, by spec version
    types: dict[int, ValueType] = struct_field(dict[int, ValueType], default=dict)  # in the order of their slots
    generation = models.PositiveIntegerField(default=0)  # goes into every key's hash, and grows with each rebuild
    stale = models.BooleanField(default=False)  # the key or a type has changed, and history awaits its rebuild
    retyped: list[int] = struct_field(list[int], default=list)  # the parameters that the rebuild must read again
    trend: Trend | None = struct_field(Trend, null=True)
    outages_up_to = models.BigIntegerField(default=0)  # the id of the last run whose outages are noted

    @classmethod
    def of(cls, project: Project) -> "FactBase":
        base = cls.objects.filter(project=project).first() or cls()
        base.project = project
        return base

    @classmethod
    def locked(cls, project_id: int) -> "FactBase":
        return cls.objects.select_for_update().get_or_create(project_id=project_id)[0]

    @property
    def has_dated_key(self) -> bool:
        keys = [self.key] if self.key else list(self.proposed.values())
        dated = {parameter for parameter, type_ in self.types.items() if type_.kind in DATED_KINDS}
        return bool(keys) and all(dated.intersection(key) for key in keys)

    def columns(self) -> list[Parameter]:
        """The accepted parameters that have facts, or that a spec is going to fill."""
        bindings = self.project.classes.filter(spec_version__isnull=False).values_list(
            "spec_version__binding", flat=True
        )
        filled = {*self.types, *(parameter for binding in bindings for parameter in binding.values())}
        return [it for it in self.project.parameters.filter(accepted=True) if it.pk in filled]

    def slot(self, parameter_id: int) -> models.Expression | models.F:
        """The parameter's sort key, in a query of facts."""
        place = list(self.types).index(parameter_id) if parameter_id in self.types else len(SLOTS)
        if place < len(SLOTS):
            return models.F(SLOTS[place])
        return Cast(KT(f"more_slots__p{parameter_id}"), SortKeyField())


class Observation(models.Model):
    """One row as it was seen. Only a new type of a parameter changes it: the value is then read again from its text."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="observations")
    run = models.ForeignKey(Run, null=True, related_name="observations", **LOOSE)  # an imported row has none
    page_id = models.BigIntegerField()  # of the run's page, or of the imported file
    row = models.PositiveIntegerField()
    spec_version = models.ForeignKey(SpecVersion, null=True, related_name="+", **LOOSE)
    seen = models.BigIntegerField()  # all times here are milliseconds since 1970
    url = models.TextField(blank=True)
    origin = models.TextField(blank=True)  # where its list began, or what stands for the address of a file
    title = models.TextField(blank=True)
    via = models.CharField(max_length=10)
    packed_values = models.TextField()
    traces: dict[int, Trace] = struct_field(dict[int, Trace])

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "page_id", "row"], name="row_once_a_run")]

    @property
    def values(self) -> Values:
        return unpacked(self.packed_values)

    @property
    def time(self) -> datetime:
        return moment_at(self.seen)


class Fact(models.Model):
    """An observation's place in history: it holds from `seen` until `ended`."""

    observation = models.OneToOneField(Observation, primary_key=True, related_name="fact", **LOOSE)
    project = models.ForeignKey(Project, models.CASCADE, related_name="facts", db_index=False)
    run = models.ForeignKey(Run, null=True, related_name="+", **LOOSE)
    seen = models.BigIntegerField()
    ended = models.BigIntegerField(null=True)
    revised = models.BooleanField()  # it is new, or differs from the one before it
    void = models.BooleanField()  # a duplicate, or corrected since: history leaves it out
    key = models.BigIntegerField()  # a hash of what identifies the row
    line = models.BigIntegerField()  # the same without dates: its line on a chart
    moment = models.BigIntegerField()  # the date in its key, or else `seen`
    previous_id = models.BigIntegerField(null=True)  # the fact that it replaced
    gone_in = models.ForeignKey(Run, null=True, related_name="+", **LOOSE)
    source = SortKeyField()
    more_slots = models.JSONField(null=True)  # for parameters past the last slot

    class Meta:
        indexes = [
            models.Index(fields=["project", "seen"], name="facts_in_order"),
            models.Index(fields=["project", "seen"], condition=models.Q(ended=None), name="current_facts"),
            models.Index(fields=["key"], condition=models.Q(ended=None), name="current_keys"),
            # Those that can go. Dated rows stay current for good, and a rebuild would pass them all for each run.
            models.Index(
                fields=["project", "run"], condition=models.Q(ended=None, key=models.F("line")), name="undated_facts"
            ),
            models.Index(fields=["line", "moment"], name="facts_on_lines"),
            models.Index(fields=["gone_in"], condition=models.Q(gone_in__isnull=False), name="gone_facts"),
        ]


for _slot in SLOTS:
    Fact.add_to_class(_slot, SortKeyField(null=True))


class Outage(models.Model):
    """Runs in a row in which one page gave nothing. It outlives their lists of pages, since a rebuild needs it."""

    class Kind(models.TextChoices):
        SILENCE = "silence"
        BREAK = "break"  # a later page of a list, which gave rows until then
        END = "end"  # a later page of a list that came out empty, or does not exist

    project = models.ForeignKey(Project, models.CASCADE, related_name="outages")
    kind = models.CharField(max_length=10, choices=Kind)
    page_class_id = models.BigIntegerField(null=True)
    url = models.TextField()  # or the key of an uploaded page
    first_url = models.TextField()  # where its list begins
    hides_items = models.BooleanField()  # its rows would bear the addresses of their item pages
    since = models.BigIntegerField()  # a run's id
    until = models.BigIntegerField(null=True)  # the first run that read the page again, or no longer came to it


class ImportedFile(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="imported_files")
    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64)
    content = models.BinaryField()  # emptied once its rows are in
    row_count = models.PositiveIntegerField(null=True)  # none until then
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="file_once_a_project")]

    def observations(self) -> "models.QuerySet[Observation]":
        return Observation.objects.filter(run=None, page_id=self.pk)


def new_token() -> str:
    return secrets.token_urlsafe(24)


class DataLink(models.Model):
    """Gives the latest facts with no sign-in, for as long as its maker may see the project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="data_links")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_link_a_person")]
