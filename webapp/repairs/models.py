from typing import Self

from django.db import models
from django.urls import reverse
from msgspec import Struct

from extraction.messages import Message, say
from webapp.fields import struct_field
from webapp.marking.models import SpecVersion
from webapp.pages.models import PageClass
from webapp.projects.models import Project
from webapp.runs.models import Run


class Finding(Struct, frozen=True, omit_defaults=True):
    """What became of one field."""

    parameter_id: int
    depth: int  # 1 on an item page
    is_sure: bool
    before: list[str]  # some values
    after: list[str]


class RepairQuerySet(models.QuerySet["Repair"]):
    def open(self) -> Self:
        return self.filter(state=Repair.State.OPEN).select_related("page_class")


class Repair(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"  # the user has seen or answered it
        UNDONE = "undone"
        PASSED = "passed"  # the site went back to what it was

    project = models.ForeignKey(Project, models.CASCADE, related_name="repairs")
    page_class = models.ForeignKey(PageClass, models.CASCADE, related_name="repairs")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="repairs")  # that met the change
    rerun = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")  # that read its pages again
    before = models.ForeignKey(SpecVersion, models.CASCADE, related_name="+")
    after = models.ForeignKey(SpecVersion, models.CASCADE, related_name="+")  # the same, if there is only a question
    findings: list[Finding] = struct_field(list[Finding])
    signatures: dict[int, tuple[int, ...]] = struct_field(dict[int, tuple[int, ...]])  # of the new design, by depth
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = RepairQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self) -> str:
        return reverse("repair", args=[self.project_id, self.pk])

    @property
    def unsure(self) -> set[int]:
        return {it.parameter_id for it in self.findings if not it.is_sure}

    @property
    def needs_user(self) -> bool:
        return bool(self.unsure)

    @property
    def changed_spec(self) -> bool:
        return self.after_id != self.before_id

    @property
    def summary(self) -> Message:
        if self.needs_user:
            return say("%(name)s has changed. Some values stay empty until you mark them again.", name=self.page_class)
        return say("%(name)s has changed, and Gid has repaired its spec.", name=self.page_class)
