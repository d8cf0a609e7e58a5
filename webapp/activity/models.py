from django.db import models
from django.utils import timezone

from accounts.models import User, Workspace
from extraction.messages import Message
from webapp.fields import struct_field
from webapp.projects.models import Project


class Event(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="events")  # where it happened
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="events")
    project_name = models.CharField(max_length=200, blank=True)  # as it was then: it may be deleted or moved away
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    by_gid = models.BooleanField(default=False)  # otherwise an event with no user is a deleted account's
    sentence: Message = struct_field(Message)
    times = models.PositiveIntegerField(default=1)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
