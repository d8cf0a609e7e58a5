import re
from datetime import datetime
from typing import Annotated, Any

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop as _
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from accounts.access import workspaces_of
from accounts.models import Membership, Role, User
from webapp.api.common import Id, Input, Paged, Said, Text, about, having, listed, shown_as
from webapp.api.pages import Sources
from webapp.api.scope import TokenAuth
from webapp.forms import cleaned
from webapp.pages.box import Wish
from webapp.projects.creating import create_project
from webapp.projects.deleting import discard
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, projects_of
from webapp.projects.views import ProjectForm
from webapp.tasks.models import Task

router = Router(tags=["projects"])


class WorkspaceOut(Schema):
    id: int = Field(validation_alias="workspace_id")
    name: str
    role: str

    @staticmethod
    def resolve_name(membership: Membership) -> str:
        return str(membership.workspace)

    @staticmethod
    def resolve_role(membership: Membership) -> str:
        return Role(membership.role).name.lower()


class ProjectOut(Schema):
    id: int
    name: str
    query: str
    workspace_id: int
    created_at: datetime
    busy: bool = Field(description=_("Gid is still finding or opening its pages. See its tasks."))


class NewProject(Sources):
    name: str = Field(
        "", description=_("By default, after its query or first page. With nothing else, it starts empty.")
    )
    workspace_id: Id | None = Field(None, description=_("By default your personal one."))


class ProjectChange(Input):
    model_config = shown_as(name="Kettles")

    name: str | None = None
    query: str | None = None


class TaskOut(Schema):
    id: int
    state: Annotated[Task.State, listed(Task.State)]
    stage: Said
    done: int
    total: int
    notes: list[Said]


def _projects(user: User) -> QuerySet[Project]:
    return projects_of(user).annotate(busy=Exists(Task.objects.filter(project=OuterRef("pk"), state=Task.State.OPEN)))


@router.get("/workspaces", response=list[WorkspaceOut])
@paginate(Paged)
@about(_("List your personal space and your teams."))
def list_workspaces(request: ProjectRequest) -> Any:
    return request.user.memberships.select_related("workspace").order_by("id")


@router.get("/projects", response=list[ProjectOut], url_name="dashboard")
@paginate(Paged)
@about(_("List your projects. The newest come first; `name` is any part of the name."))
def list_projects(request: ProjectRequest, workspace_id: Id | None = None, name: Text | None = None) -> Any:
    # On SQLite `icontains` ignores the case of Latin letters only.
    return having(_projects(request.user), workspace=workspace_id, name__iregex=name and re.escape(name))


@router.post("/projects", response={201: ProjectOut})
@about(_("Create a project. Its pages open in the background: wait until `busy` is false."))
def add_project(request: ProjectRequest, body: NewProject) -> Project:
    user = request.user
    workspace = get_object_or_404(workspaces_of(user, Role.EDITOR), pk=body.workspace_id or user.own_workspace.pk)
    wish = Wish() if body.name and not (body.urls or body.query) else body.wish(user)
    name = cleaned(ProjectForm({"name": body.name or wish.name}))["name"]
    request.project = create_project(workspace, user, name, wish)
    return _projects(user).get(pk=request.project.pk)


@router.get("/projects/{int:project_id}", response=ProjectOut, url_name="project_settings")
@about(_("Get a project."))
def get_project(request: ProjectRequest, project_id: int) -> Project:
    return get_object_or_404(_projects(request.user), pk=project_id)


@router.patch("/projects/{int:project_id}", response=ProjectOut)
@about(_("Change a project's name or query."))
def change_project(request: ProjectRequest, project_id: int, body: ProjectChange) -> Project:
    project = request.project
    cleaned(form := ProjectForm({"name": project.name, "query": project.query, **body.given()}, instance=project))
    form.save()
    return _projects(request.user).get(pk=project_id)


@router.delete("/projects/{int:project_id}", response={204: None}, auth=TokenAuth(Role.OWNER))
@about(_("Delete a project with all its facts. Only an owner may."))
def delete_project(request: ProjectRequest, project_id: int) -> None:
    discard(request.project)


@router.get("/projects/{int:project_id}/tasks", response=list[TaskOut])
@paginate(Paged)
@about(_("List background work. It is going on, or it ended with something to say."))
def list_tasks(request: ProjectRequest, project_id: int) -> Any:
    return request.project.tasks.all()
