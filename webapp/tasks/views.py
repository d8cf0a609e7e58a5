from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.tasks.models import Task


@project_view
def progress(request: ProjectRequest, project: Project) -> HttpResponse:
    """Polled while a task is open."""
    return _notices(request, project)


@project_view
@require_POST
def dismiss(request: ProjectRequest, project: Project, task_id: int) -> HttpResponse:
    project.tasks.filter(pk=task_id).delete()
    return _notices(request, project)


def _notices(request: ProjectRequest, project: Project) -> HttpResponse:
    """Screens listen to its events to show what has arrived."""
    response = render(request, "parts/tasks.html")
    is_busy = project.tasks.filter(state=Task.State.OPEN).exists()
    response["HX-Trigger"] = "task-progress" if is_busy else "task-progress, tasks-finished"
    return response
