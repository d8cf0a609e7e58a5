"""A page on which a run found nothing is opened in the annotator, where one correction teaches the spec its layout."""

import msgspec
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from extraction.messages import GidError, say
from extraction.specs.format import Step
from webapp.pages.classing import admit
from webapp.pages.jobs import fetch_entries
from webapp.pages.models import ProjectPage
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.runs.models import RunPage
from webapp.snapshots.store import load_page
from webapp.tasks.jobs import start_task
from webapp.tasks.models import Task


@project_view
@require_POST
def mark_run_page(request: ProjectRequest, project: Project, run_page_id: int) -> HttpResponse:
    read = get_object_or_404(RunPage, pk=run_page_id, run__project=project)
    page_class = read.part.spec_version.page_class
    if page_class is None or read.snapshot is None:
        raise GidError(say("This page is no longer stored. Collect the facts again, then open it from that run."))
    # A page that paging or a link led to is only an example: the next run must not start from it.
    new = {"url": read.url, "kept": read.depth > 0}
    entry, _ = project.pages.get_or_create(key=read.key, is_item=read.depth > 0, defaults=new)
    entry.page_class = page_class
    admit(entry, load_page(read.snapshot))
    if entry.url:
        steps = msgspec.to_builtins(read.part.spec_at(read.depth).steps)
        start_task(project, say("Opening the page again…"), open_with_styles, page_id=entry.pk, steps=steps)
    return redirect(f"{reverse('annotator', args=[project.pk, page_class.pk])}?page={entry.pk}")


def open_with_styles(task: Task, page_id: int, steps: list[dict[str, str]]) -> None:
    fetch_entries(task, list(ProjectPage.objects.filter(pk=page_id)), msgspec.convert(steps, list[Step]))
