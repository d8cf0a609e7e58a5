import hashlib
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from extraction.messages import Message
from extraction.pages.page import site_of
from webapp.fields import struct_field
from webapp.projects.models import Project
from webapp.snapshots.models import Snapshot


def key_of(text: str) -> str:
    """What a page is known by: a hash of its address, which can be too long for an index, or of an uploaded file."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class PageClass(models.Model):
    """Pages made from one template."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="classes")
    name = models.CharField(max_length=300)
    named_by_user = models.BooleanField(default=False)  # otherwise the name follows the pages' addresses
    sampled = models.BooleanField(default=False)  # Gid has looked for a few more pages to preview the marks on
    grows_on_scroll = models.BooleanField(null=True)  # its list does; unknown until Gid has tried
    signature: tuple[int, ...] = struct_field(tuple[int, ...])
    spec_version = models.ForeignKey("marking.SpecVersion", models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def run_pages(self) -> "models.QuerySet[ProjectPage]":
        """Where a run starts."""
        return self.pages.filter(kept=True, is_item=False)

    def stored_pages(self, *, items: bool = False) -> "models.QuerySet[ProjectPage]":
        """Those that can be marked and previewed, the kept ones first."""
        stored = self.pages.filter(snapshot__isnull=False, is_item=items)
        return stored.select_related("snapshot").order_by("-kept", "id")


class ProjectPage(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        LISTED = "listed"  # put into a class by its address alone; only a run fetches it
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="pages")
    page_class = models.ForeignKey(PageClass, models.SET_NULL, null=True, related_name="pages")
    url = models.TextField(blank=True)  # an uploaded file has none, and a run reads its snapshot
    key = models.CharField(max_length=64)  # see `key_of`
    title = models.TextField(blank=True)
    snippet = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    problem: Message | None = struct_field(Message, null=True)
    snapshot = models.ForeignKey(Snapshot, models.SET_NULL, null=True, related_name="+")
    kept = models.BooleanField(default=True)  # a dropped page gives no facts, but still shows what is template
    unticked_sample = models.BooleanField(default=False)  # Gid found it unasked; the user did not drop it
    is_item = models.BooleanField(default=False)  # a sample of the pages behind the links of its class's list
    added_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "key", "is_item"], name="page_once_a_project")]

    def __str__(self) -> str:
        return self.title or self.url

    @classmethod
    def at(cls, project: Project, url: str, **details: Any) -> "ProjectPage":
        return cls(project=project, url=url, key=key_of(url), **details)

    @property
    def site(self) -> str:
        return site_of(self.url)


class MovingAddress(models.Model):
    """A template of addresses that counts from today."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="moving_addresses")
    template = models.TextField()
    zone = models.CharField(max_length=64)  # whose today it is
    day = models.DateField()  # that its pages were last spelled out for


class OwnEngine(models.Model):
    """A search page that a user added, such as a site's own search."""

    user = models.ForeignKey(User, models.CASCADE, related_name="engines")
    name = models.CharField(_("Name"), max_length=60)
    address = models.CharField(_("Address"), max_length=2000)
    xpath = models.CharField(_("XPath of the links"), max_length=2000, blank=True)  # none for SearXNG

    class Meta:
        ordering = ["id"]


class SiteAccess(models.Model):
    """What one site needs before it gives its pages. No spec or export ever carries it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sites")
    origin = models.CharField(max_length=300)
    sealed_credentials = models.TextField(blank=True)
    encoding = models.CharField(max_length=30, blank=True)

    class Meta:
        ordering = ["origin"]
        constraints = [models.UniqueConstraint(fields=["project", "origin"], name="origin_once_a_project")]
