from django.db import models
from django.utils.translation import pgettext_lazy
from msgspec import Struct

from extraction.messages import Message
from webapp.fields import struct_field
from webapp.projects.models import Project
from webapp.runs.models import Run


class State(models.TextChoices):
    OK = "ok", pgettext_lazy("health", "ok")
    PARTIAL = "partial", pgettext_lazy("health", "partial")
    FAILED = "failed", pgettext_lazy("health", "failed")
    OVERDUE = "overdue", pgettext_lazy("health", "overdue")


class Yield(Struct, frozen=True):
    """What a run gave."""

    rows: float = 0
    starts: int = 0  # the pages that it began with
    fill: dict[int, float] = {}  # by parameter id


class Verdict(models.Model):
    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="verdict")
    state = models.CharField(max_length=10, choices=State)
    reasons: list[Message] = struct_field(list[Message])
    gave: Yield = struct_field(Yield)


class Health(models.Model):
    """What a project's runs are judged against, and what its owners have been told."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="health")
    verdict = models.ForeignKey(Verdict, models.SET_NULL, null=True, related_name="+")  # the latest
    usual: Yield = struct_field(Yield, default=Yield)  # it rises by itself, but only a person lowers it
    lost: dict[str, int] = struct_field(dict[str, int], default=dict)  # pages that used to work: since which run
    excused: frozenset[str] = struct_field(frozenset[str], default=frozenset)  # pages whose failure was accepted
    told: frozenset[str] = struct_field(frozenset[str], default=frozenset)  # the topics of the troubles

    @classmethod
    def locked(cls, project_id: int) -> "Health":
        return cls.objects.select_for_update().get_or_create(project_id=project_id)[0]
