"""Workers preload this module, so the slow imports wait inside the jobs and do not hold up their start."""

import time

from asgiref.sync import async_to_sync
from django.db import transaction

from extraction.fetching.errors import FetchError
from extraction.fetching.fetcher import Fetcher
from extraction.pages.page import Page
from webapp.pages.fetching import fetcher_for
from webapp.projects.models import Project
from webapp.reading.site_rules import refine
from webapp.snapshots.store import store_pages
from webapp.tasks.models import Task

SECONDS_A_JOB = 20  # then runs get their turn, and the chore queues the rest
DOCUMENTS_AT_ONCE = 100
SLOW_IMPORTS = ("webapp.reading.arranging",)


def catch_up(project_id: int) -> None:
    from webapp.reading.arranging import arrange
    from webapp.reading.digesting import digest

    project = Project.objects.filter(pk=project_id).first()
    if project is None:
        return
    unread = project.documents.filter(changes__gt=0).select_related("project", "snapshot")
    deadline = time.monotonic() + SECONDS_A_JOB
    while newest := unread.first():
        refine(project.workspace_id, newest.site)
        for document in unread.filter(site=newest.site)[:DOCUMENTS_AT_ONCE]:
            digest(document)
            if time.monotonic() > deadline:
                return
    arrange(project)


def open_link(task: Task, document_id: int) -> None:
    documents = task.project.documents.filter(pk=document_id, page=None)
    for document in documents.all():
        try:
            page = _rendered(fetcher_for(task.project), document.url)
        except FetchError as error:
            documents.update(problem=error.message)
            return
        with transaction.atomic():
            documents.update(snapshot=store_pages(task.project, [page])[0], title=document.title or page.title[:300])
            documents.read_again()


@async_to_sync
async def _rendered(fetcher: Fetcher, url: str) -> Page:
    async with fetcher:
        return await fetcher.page(url, browser=True, assets=True)
