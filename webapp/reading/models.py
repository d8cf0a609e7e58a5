from typing import Any

from django.db import models, transaction
from django.db.models import F, Q
from django.urls import reverse
from msgspec.structs import replace

from accounts.models import Workspace
from extraction.messages import Message
from extraction.reading.article import Article
from extraction.reading.keywords import Keyword
from extraction.reading.rules import SiteBlock, SiteRules
from webapp.fields import struct_field
from webapp.pages.models import ProjectPage
from webapp.parameters.models import HUES
from webapp.projects.models import Project
from webapp.snapshots.models import Snapshot

MAX_TOPIC_NAME = 100


class Shelf(models.Model):
    """A project's documents as a whole. Its topics and related pages are out of date while it has `changes`."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="shelf")
    changes = models.PositiveIntegerField(default=1, db_index=True)  # a count, so that a worker sees a newer one
    is_curated = models.BooleanField(default=False)  # the topics are the user's, and a classifier fills them
    classifier = models.CharField(max_length=10, blank=True)
    problem: Message | None = struct_field(Message, null=True)

    @classmethod
    def touch(cls, project_id: int, **state: bool) -> None:
        if not cls.objects.filter(pk=project_id).update(changes=F("changes") + 1, **state):
            cls.objects.get_or_create(project_id=project_id, defaults=state)


class Documents(models.QuerySet["Document"]):
    def read(self) -> "Documents":
        return self.filter(is_read=True)

    @transaction.atomic
    def read_again(self) -> None:
        self.update(changes=F("changes") + 1)
        for project_id in sorted(set(self.values_list("project", flat=True))):
            Shelf.touch(project_id)


class Document(models.Model):
    """A page of the project, an article of its feed or of a run, or a page that a link in the reader led to."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    # Gid replaces samples of item pages by itself, and the user's filings must outlive that.
    page = models.OneToOneField(ProjectPage, models.SET_NULL, null=True, related_name="document")
    snapshot = models.ForeignKey(Snapshot, models.SET_NULL, null=True, related_name="+")  # the text outlives it
    key = models.CharField(max_length=64)  # the same as a project page's
    url = models.TextField(blank=True)
    site = models.CharField(max_length=300, db_index=True)  # files with no address are a site with their class
    changes = models.PositiveIntegerField(default=0)  # since it was last read
    is_read = models.BooleanField(default=False)
    problem: Message | None = struct_field(Message, null=True)
    title = models.TextField(blank=True)
    summary = models.TextField(blank=True)
    keywords: list[Keyword] = struct_field(list[Keyword], default=list)

    objects = Documents.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="document_once_a_project")]
        indexes = [models.Index(fields=["project"], condition=Q(changes__gt=0), name="documents_to_read")]

    def __str__(self) -> str:
        return self.title or self.url

    def get_absolute_url(self) -> str:
        return reverse("reader", args=[self.project_id, self.pk])


class Text(models.Model):
    """The bulky part of a document, which no list needs."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="text")
    article: Article = struct_field(Article)
    terms: Any = struct_field(Any)  # the engine's `Terms`, whose module is too heavy for the web process


class Topic(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="topics")
    name = models.CharField(max_length=MAX_TOPIC_NAME)
    keywords: list[str] = struct_field(list[str], default=list)
    precision = models.FloatField(null=True)
    recall = models.FloatField(null=True)
    f1 = models.FloatField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def hue(self) -> int:
        return HUES[self.pk % len(HUES)]


class Filing(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="filings")
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="filings")
    by_user = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]  # the likeliest topic first
        constraints = [models.UniqueConstraint(fields=["document", "topic"], name="filed_once")]


class Relation(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="relations")
    other = models.ForeignKey(Document, models.CASCADE, related_name="+")
    strength = models.FloatField()
    shared: list[str] = struct_field(list[str])

    class Meta:
        ordering = ["-strength"]


class SiteCleaning(models.Model):
    """A site's rules. Workers write only `proposed` and people only `decided`, so neither undoes the other."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="cleanings")
    site = models.CharField(max_length=300)
    studied = models.PositiveIntegerField(default=0)  # pages
    proposed: SiteRules = struct_field(SiteRules, default=SiteRules)
    decided: list[SiteBlock] = struct_field(list[SiteBlock], default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "site"], name="rules_once_a_site")]

    @property
    def rules(self) -> SiteRules:
        blocks = {block.id: block for block in (*self.proposed.blocks, *self.decided)}
        return replace(self.proposed, blocks=tuple(blocks.values()))
