from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import Role, Workspace
from accounts.team_views import TeamRequest, team_view
from webapp.activity.models import Event
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view

EVENTS_ON_A_SCREEN = 50


@project_view
def project_activity(request: ProjectRequest, project: Project) -> HttpResponse:
    return _listed(request, project.events.all(), "projects/base.html")


@team_view(Role.VIEWER)
def team_activity(request: TeamRequest, team: Workspace) -> HttpResponse:
    return _listed(request, team.events.all(), "base.html")


def _listed(request: HttpRequest, events: QuerySet[Event], frame: str) -> HttpResponse:
    page = Paginator(events.select_related("user"), EVENTS_ON_A_SCREEN).get_page(request.GET.get("page"))
    return render(request, "activity/events.html", {"page": page, "frame": frame})
