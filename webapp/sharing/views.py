from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import workspaces_of
from accounts.models import Role, Workspace
from accounts.team_views import people_of, posted_role
from extraction.messages import GidError, Message
from webapp.forms import chosen
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, owner_view, project_view
from webapp.sharing.moving import invite_to, move_project


@project_view
def people(request: ProjectRequest, project: Project) -> HttpResponse:
    context = {"targets": _targets(request), "has_sign_ins": project.sites.exclude(sealed_credentials="").exists()}
    return render(request, "sharing/people.html", context | people_of(project.workspace))


@owner_view
@require_POST
def invite(request: ProjectRequest, project: Project) -> HttpResponse:
    try:
        invite_to(project, posted_role(request), request.user, with_sign_ins="with_sign_ins" in request.POST)
    except ValidationError as error:
        raise GidError(Message(error.messages[0])) from error
    return redirect("people", project.pk)


@owner_view
@require_POST
def move(request: ProjectRequest, project: Project) -> HttpResponse:
    target = chosen(_targets(request), request.POST.get("workspace"))
    move_project(project, target, request.user, with_sign_ins="with_sign_ins" in request.POST)
    messages.success(request, _("The project is moved."))
    return redirect("people", project.pk)


def _targets(request: ProjectRequest) -> QuerySet[Workspace]:
    return workspaces_of(request.user, Role.EDITOR).exclude(pk=request.project.workspace_id).order_by("name")
