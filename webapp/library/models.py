from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import User, Workspace
from extraction.specs.format import Spec, Step
from webapp.fields import struct_field
from webapp.marking.models import SpecVersion
from webapp.pages.models import PageClass
from webapp.versions.levels import levels


class Publication(models.Model):
    """A copy of a spec's paths, names and types. It holds nothing that was read on the publisher's pages."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, null=True, related_name="publications")  # or everybody
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    source = models.ForeignKey(PageClass, models.SET_NULL, null=True, related_name="publications")
    title = models.CharField(_("Subject"), max_length=200)
    description = models.CharField(_("Description"), max_length=1000, blank=True)
    site = models.CharField(max_length=300, blank=True)
    spec: Spec = struct_field(Spec)
    # Out of the spec, so that lists and offers need not decode it.
    signature: tuple[int, ...] = struct_field(tuple[int, ...])
    parameters: list[str] = struct_field(list[str])
    search_text = models.TextField()  # its words and their lemmas, each after a space
    published_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-published_at"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("publication", args=[self.pk])

    @property
    def steps(self) -> list[Step]:
        return [step for level in levels(self.spec) for step in level.steps]


class Origin(models.Model):
    """Where a project's own copy came from. Withdrawing the publication takes only this link away."""

    version = models.OneToOneField(SpecVersion, models.CASCADE, primary_key=True, related_name="origin")
    publication = models.ForeignKey(Publication, models.CASCADE, related_name="copies")
