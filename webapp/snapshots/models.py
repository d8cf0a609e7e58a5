from django.db import models

from webapp.projects.models import Project


class Blob(models.Model):
    """Content is stored once, compressed, in the database, so that workers share no disk."""

    digest = models.CharField(max_length=64, primary_key=True)  # SHA-256 of the content
    size = models.PositiveIntegerField()  # of `packed`
    packed = models.BinaryField()  # zstd


class Snapshot(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots")
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="snapshots")
    url = models.TextField(blank=True)
    via = models.CharField(max_length=10)
    fetched_at = models.DateTimeField()
    utc_offset = models.SmallIntegerField(default=0)  # in minutes, of the clock by which «сегодня» is read
    pinned = models.BooleanField(default=False)  # a page that can be marked: it never expires


class Asset(models.Model):
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="assets")
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="assets")
    url = models.TextField()
    mime = models.CharField(max_length=200)
