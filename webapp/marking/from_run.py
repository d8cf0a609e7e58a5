"""A page on which a run found nothing is opened in the annotator, where one correction teaches the spec its layout."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from extraction.messages import GidError, say
from webapp.pages.classing import admit, move
from webapp.pages.reopening import start_opening_again
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.runs.models import RunPage
from webapp.snapshots.store import load_page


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
    move(entry, page_class)
    admit(entry, load_page(read.snapshot))
    start_opening_again(project, [entry], read.part.spec_at(read.depth).steps)
    return redirect(f"{reverse('annotator', args=[project.pk, page_class.pk])}?page={entry.pk}")
