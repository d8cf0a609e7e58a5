from django.db import models

from accounts.models import User
from extraction.messages import Message
from webapp.facts.models import new_token
from webapp.fields import struct_field
from webapp.projects.models import Project
from webapp.reading.models import Document
from webapp.schedules.timed import Timed
from webapp.snapshots.models import Asset


class Feed(Timed):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="feed")


class Source(models.Model):
    """A front page, a section of a site, or an RSS or Atom file."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    url = models.TextField()
    checked_at = models.DateTimeField(null=True)
    problem: Message | None = struct_field(Message, null=True)

    class Meta:
        ordering = ["id"]


class Item(models.Model):
    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="item")
    source = models.ForeignKey(Source, models.CASCADE, related_name="items")
    published_at = models.DateTimeField(db_index=True)  # or when it was found, if the site does not say
    picture = models.ForeignKey(Asset, models.SET_NULL, null=True, related_name="+")
    first_told = models.ForeignKey("self", models.SET_NULL, null=True, related_name="retellings")

    class Meta:
        ordering = ["-published_at", "document_id"]


class FeedLink(models.Model):
    """Gives the feed as Atom with no sign-in, for as long as its maker may see the project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="feed_links")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    token = models.CharField(max_length=40, unique=True, default=new_token)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_feed_link_a_person")]
