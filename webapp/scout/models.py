"""Everything here hangs on one Scout, and that on one user: deleting either leaves nothing behind."""

import hashlib

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from extraction.fetching.search.urls import page_key
from extraction.messages import Message
from extraction.pages.page import site_of
from webapp.fields import struct_field
from webapp.projects.models import Project
from webapp.schedules.timed import Timed


def key_of(url: str) -> str:
    return hashlib.sha256(page_key(url).encode(errors="replace")).hexdigest()


class Scout(Timed):
    user = models.OneToOneField(User, models.CASCADE, related_name="scout")
    is_on = models.BooleanField(default=False)  # until then, no query leaves the server
    engines: list[str] = struct_field(list[str], default=list)
    takes_proxy_log = models.BooleanField(default=False)  # the user's consent to the administrator's import
    searched_at = models.DateTimeField(null=True)

    def most_read(self) -> "models.QuerySet[ScoutPage]":
        """Of two pages that were visited as often, the one from the later import, then the earlier in that import."""
        return self.pages.filter(role=ScoutPage.Role.READ).order_by("-visits", "-changed_at", "id")


class Interest(models.Model):
    scout = models.ForeignKey(Scout, models.CASCADE, related_name="interests")
    own_name = models.CharField(_("Name"), max_length=100, blank=True)
    keywords: list[str] = struct_field(list[str], default=list)
    proposed: list[str] = struct_field(list[str], default=list)  # the queries that the scout would like to send
    own_queries: list[str] = struct_field(list[str], default=list)  # typed by the user, in their place
    approved: list[str] = struct_field(list[str], default=list)  # only these are ever sent: the user has seen them
    is_muted = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.own_name or ", ".join(self.keywords[:3]) or "…"

    @property
    def queries(self) -> list[str]:
        return self.own_queries or self.proposed


class ScoutPage(models.Model):
    """A page that the user has seen or been offered, and so is never offered again."""

    class Role(models.TextChoices):
        READ = "read"  # from an import
        KEPT = "kept"  # in one of the user's projects
        LIKED = "liked"
        FOUND = "found"  # and not judged yet
        DISLIKED = "disliked"
        FORGOTTEN = "forgotten"  # only its key is left, so that the next import does not bring it back

    EXAMPLES = (Role.LIKED, Role.KEPT, Role.READ)

    scout = models.ForeignKey(Scout, models.CASCADE, related_name="pages")
    key = models.CharField(max_length=64)
    role = models.CharField(max_length=10, choices=Role)
    url = models.TextField(blank=True)
    title = models.TextField(blank=True)
    interest = models.ForeignKey(Interest, models.SET_NULL, null=True, related_name="pages")
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")  # where it is kept
    visits = models.PositiveIntegerField(default=0)
    days: list[int] = struct_field(list[int], default=list)
    tried_at = models.DateTimeField(null=True)  # to fetch it
    packed_digest = models.BinaryField(null=True)
    summary = models.TextField(blank=True)
    signature: tuple[int, ...] = struct_field(tuple[int, ...], default=tuple)
    trials: dict[str, bool] = struct_field(dict[str, bool], default=dict)  # by spec, whether it gave its values here
    score = models.FloatField(default=0)
    shared_words: list[str] = struct_field(list[str], default=list)
    resembles = models.TextField(blank=True)  # the title of the closest example
    changed_at = models.DateTimeField(default=timezone.now)  # when it came, or was last judged

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scout", "key"], name="page_once_a_scout")]
        indexes = [models.Index(fields=["scout", "role"], name="scout_pages_by_role")]

    def __str__(self) -> str:
        return self.title or self.url

    @property
    def site(self) -> str:
        return site_of(self.url)


class CachedPage(models.Model):
    """Spares every scout a second fetch. Nothing from a project comes here, as a project may sign in to its sites."""

    key = models.CharField(max_length=64, primary_key=True)
    fetched_by = models.ForeignKey(Scout, models.CASCADE, related_name="+")
    fetched_at = models.DateTimeField(auto_now_add=True, db_index=True)
    is_hit = models.BooleanField()  # of a search; a page from somebody's history never shapes another's model
    packed_digest = models.BinaryField()
    packed_markup = models.BinaryField(null=True)  # of a hit, to try specs on


class Errand(models.Model):
    """Work that is asked for and not yet done."""

    class Kind(models.TextChoices):
        RETRAIN = "retrain"
        LEARN = "learn"  # read the new examples first
        SEARCH = "search"
        ROUND = "round"  # by the schedule: learn, search, and tell the user

    scout = models.ForeignKey(Scout, models.CASCADE, related_name="errands")
    kind = models.CharField(max_length=10, choices=Kind)
    stage: Message | None = struct_field(Message, null=True)  # none until a worker takes it
    attempt = models.PositiveSmallIntegerField(default=1)
    queued_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    @property
    def job_id(self) -> str:
        return f"scout-{self.pk}-{self.attempt}"
