from django.db import models
from django.utils.translation import gettext_lazy as _

from extraction.values.types import Kind, ValueType
from webapp.fields import struct_field
from webapp.projects.models import Project

MAX_NAME = 120
MAX_UNIT = 30
HUES = (250, 25, 150, 305, 75, 200, 350, 120, 275, 50)  # neighbours are far apart on the colour wheel


class Parameter(models.Model):
    """A property of the subject. Facts refer to its id, so a new name keeps its history."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="parameters")
    name = models.CharField(_("Name"), max_length=MAX_NAME)
    kind = models.CharField(_("Type"), max_length=10, default=Kind.TEXT.value)
    unit = models.CharField(_("Unit"), max_length=MAX_UNIT, blank=True)
    type_is_settled = models.BooleanField(default=False)  # until then it follows the marked values
    type_is_from_marks = models.BooleanField(default=False)  # nobody chose it, so a corrected mark may change it
    accepted = models.BooleanField(default=True)  # otherwise it is only proposed
    touched = models.BooleanField(default=False)  # the user decided on it, so a new proposal leaves it alone
    position = models.PositiveIntegerField(default=0)
    variants: list[str] = struct_field(list[str], default=list)  # what sites call it
    examples: list[str] = struct_field(list[str], default=list)
    page_ids: list[int] = struct_field(list[int], default=list)  # the pages that support it
    sites = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="name_once_a_project")]

    def __str__(self) -> str:
        return self.name

    @property
    def type(self) -> ValueType:
        return ValueType(Kind(self.kind), self.unit)

    @property
    def hue(self) -> int:
        return HUES[self.pk % len(HUES)]
