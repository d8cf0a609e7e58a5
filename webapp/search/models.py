from django.db import models

from webapp.projects.models import Project
from webapp.reading.models import Document


class Entry(models.Model):
    """A document as lemmas, one for each of its words. The database keeps its full-text index in step with these."""

    id = models.BigAutoField(primary_key=True)  # the document's own; declared so, SQLite makes it the rowid
    document = models.OneToOneField(Document, models.CASCADE, related_name="entry")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    title = models.TextField()
    body = models.TextField()
