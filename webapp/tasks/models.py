from typing import Any

from django.db import models

from extraction.messages import Message
from webapp.fields import struct_field
from webapp.projects.models import Project


class CancelledError(Exception):
    pass


class Task(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks")
    work = models.CharField(max_length=200)  # the dotted name of a function
    arguments: dict[str, Any] = struct_field(dict[str, Any])
    queue = models.CharField(max_length=20)
    attempt = models.PositiveSmallIntegerField(default=1)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN, db_index=True)
    stage: Message = struct_field(Message)  # what is going on now
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    notes: list[Message] = struct_field(list[Message], default=list)  # shown until the user dismisses them
    queued_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    @property
    def job_id(self) -> str:
        return f"task-{self.pk}-{self.attempt}"

    def report(self, stage: Message, done: int = 0, total: int = 0) -> None:
        """Show progress. Cancelling a task deletes its row, and the worker finds that out here."""
        if not Task.objects.filter(pk=self.pk).update(stage=stage, done=done, total=total):
            raise CancelledError
