from django.db import models
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from accounts.models import User, Workspace
from webapp.fields import struct_field


class Project(models.Model):
    """One subject: its query, pages, parameters, specs and facts."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="projects")
    name = models.CharField(_("Name"), max_length=200)
    query = models.CharField(_("Query"), max_length=300, blank=True)
    engines: list[str] = struct_field(list[str], default=list)  # keys of the search engines that the user picked
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    is_discarded = models.BooleanField(default=False)  # deleted, as far as anybody can see; a worker erases it

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    @property
    def slug(self) -> str:
        """For the names of files. It is empty if the name has no letter or digit."""
        return slugify(self.name, allow_unicode=True)[:60]
