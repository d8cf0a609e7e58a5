"""How a view gets its project. Every address under /projects/ID/ goes through `project_view`."""

import functools
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRefresh

from accounts import access
from accounts.models import Role, User
from accounts.referring import came_from
from extraction.messages import GidError
from webapp.projects.models import Project
from webapp.templatetags.gid import said

View = Callable[..., HttpResponseBase]


class ProjectRequest(HttpRequest):
    user: User
    project: Project
    can_edit: bool
    is_owner: bool
    was_refused: bool  # the activity list then leaves the request out


def projects_of(user: User, role: Role = Role.VIEWER) -> QuerySet[Project]:
    return Project.objects.filter(workspace__in=access.workspaces_of(user, role))


def enter(request: ProjectRequest, project_id: int, role: Role | None) -> Project:
    """For screens and the API alike. With no `role`, the request's method decides which it takes."""
    project = get_object_or_404(Project.objects.select_related("workspace"), pk=project_id)
    held = access.require(request.user, project.workspace_id, role or access.role_for(request.method))
    request.project, request.can_edit, request.is_owner = project, held >= Role.EDITOR, held >= Role.OWNER
    return project


def project_view(view: View, role: Role | None = None) -> View:
    """The view is called with the project in place of its id, and reaches everything else through that project.

    A `GidError` that it raises is shown on the screen that the user came from.
    """

    @functools.wraps(view)
    @vary_on_headers("HX-Request")  # or the browser's Back shows the last polled fragment as the whole page
    def checked(request: ProjectRequest, project_id: int, **others: Any) -> HttpResponseBase:
        project = enter(request, project_id, role)
        try:
            return view(request, project, **others)
        except GidError as error:
            if request.method == "GET":
                return render(request, "projects/error.html", {"message": error.message}, status=400)
            request.was_refused = True
            messages.error(request, said(error.message))
            return back(request)

    return checked


def owner_view(view: View) -> View:
    return project_view(view, Role.OWNER)


def back(request: ProjectRequest) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    return redirect(came_from(request) or request.project)
