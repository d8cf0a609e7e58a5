from django.http import HttpResponse
from django.views.decorators.http import require_POST

from webapp.health.keeping import accept_as_usual
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, back, project_view


@project_view
@require_POST
def accept(request: ProjectRequest, project: Project) -> HttpResponse:
    accept_as_usual(project)
    return back(request)
