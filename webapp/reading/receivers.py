from collections.abc import Collection
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from webapp.pages.models import ProjectPage
from webapp.reading.from_runs import shelve_articles
from webapp.reading.models import Document
from webapp.reading.site_rules import site_key
from webapp.runs.models import Run
from webapp.runs.signals import run_finished


@receiver(run_finished)
def shelve_run(run: Run, **_: Any) -> None:
    shelve_articles(run)


@receiver(post_save, sender=ProjectPage)
def shelve_page(instance: ProjectPage, update_fields: Collection[str] | None, raw: bool, **_: Any) -> None:
    """Only a note for the workers, since a person may be waiting for this page."""
    if raw or instance.snapshot is None or (update_fields and "snapshot" not in update_fields):
        return
    same = Document.objects.filter(project_id=instance.project_id, key=instance.key)
    if instance.is_item and same.filter(page__is_item=False).exists():
        return
    url = instance.url or instance.snapshot.url
    stored = {"page": instance, "snapshot": instance.snapshot, "url": url, "site": site_key(instance)}
    if not same.update(**stored):
        Document.objects.create(project_id=instance.project_id, key=instance.key, title=instance.title, **stored)
    same.read_again()
