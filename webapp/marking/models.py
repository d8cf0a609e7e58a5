from django.db import models

from accounts.models import User
from extraction.messages import Message
from extraction.specs.format import Spec
from webapp.fields import struct_field
from webapp.marking.teaching import Teaching, untaught
from webapp.pages.models import PageClass
from webapp.projects.models import Project


class SpecVersion(models.Model):
    """Never changes once saved, and outlives its class, because facts name it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="spec_versions")
    page_class = models.ForeignKey(PageClass, models.SET_NULL, null=True, related_name="versions")
    number = models.PositiveIntegerField()
    spec: Spec = struct_field(Spec)
    binding: dict[str, int] = struct_field(dict[str, int])  # field name to parameter id, the item page's fields too
    teaching: Teaching = struct_field(Teaching)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    note: Message | None = struct_field(Message, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["page_class", "number"], name="number_once_a_class")]


class Draft(models.Model):
    """One person's unsaved work on a class. Every click is written here, so no mark is ever lost."""

    page_class = models.ForeignKey(PageClass, models.CASCADE, related_name="drafts")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    base = models.ForeignKey(SpecVersion, models.SET_NULL, null=True, related_name="+")
    teaching: Teaching = struct_field(Teaching, default=untaught)
    undo: list[Teaching] = struct_field(list[Teaching], default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["page_class", "user"], name="one_draft_a_person")]
