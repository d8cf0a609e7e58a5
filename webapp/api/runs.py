from datetime import datetime
from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop as _
from ninja import Field, Path, Router, Schema
from ninja.pagination import paginate

from webapp.api.common import Input, Paged, Said, about, having, listed, shown_as
from webapp.health.models import State
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest
from webapp.runs.models import Run, RunPage
from webapp.runs.starting import start_run
from webapp.runs.views import CONTROLS

router = Router(tags=["runs"])

RunState = Annotated[Run.State, listed(Run.State)]
PageState = Annotated[RunPage.State, listed(RunPage.State)]
Health = Annotated[State, listed(State)]


class PageCounts(Schema):
    pending: int
    extracted: int
    empty: int
    blocked: int
    disallowed: int
    failed: int
    not_reached: int


class RunOut(Schema):
    id: int
    number: int
    state: RunState
    problem: Said = Field(description=_("Why it paused by itself."))
    health: Health | None = Field(
        None, validation_alias="verdict.state", description=_("Known just after it finishes.")
    )
    started_at: datetime
    finished_at: datetime | None
    scheduled_for: datetime | None
    on_stored_pages: bool
    cut_short: bool = Field(validation_alias="is_cut_short", description=_("It reached the limit of pages."))
    rows: int = Field(validation_alias="row_count")
    pages: PageCounts

    @staticmethod
    def resolve_pages(run: Run) -> Run:
        return run


class RunPageOut(Schema):
    url: str
    state: PageState
    reason: Said
    via: str
    rows: int = Field(validation_alias="row_count")


class RunChange(Input):
    model_config = shown_as(action="pause")

    action: Literal["pause", "resume", "cancel", "retry"]


def _runs(project: Project) -> QuerySet[Run]:
    return project.runs.select_related("verdict")


@router.get("/runs", response=list[RunOut], url_name="run_start")
@paginate(Paged)
@about(_("List the runs. The newest come first."))
def list_runs(request: ProjectRequest, project_id: Path[int], state: RunState | None = None) -> Any:
    return having(_runs(request.project), state=state)


@router.post("/runs", response={201: RunOut})
@about(_("Start a run. The answer is 409 if one is going. `on_stored_pages` rereads the last run's pages."))
def add_run(request: ProjectRequest, project_id: Path[int], on_stored_pages: bool = False) -> Run:
    return start_run(request.project, request.user, on_stored_pages=on_stored_pages)


@router.get("/runs/{int:run_id}", response=RunOut)
@about(_("Get a run."))
def get_run(request: ProjectRequest, project_id: Path[int], run_id: int) -> Run:
    return get_object_or_404(_runs(request.project), pk=run_id)


@router.post("/runs/{int:run_id}/control", response=RunOut, url_name="run_control")
@about(_("Pause, resume or cancel a run, or retry its failed pages. Asking twice or too late changes nothing."))
def control_run(request: ProjectRequest, project_id: Path[int], run_id: int, body: RunChange) -> Run:
    CONTROLS[body.action](get_object_or_404(request.project.runs, pk=run_id))
    return _runs(request.project).get(pk=run_id)


@router.get("/runs/{int:run_id}/pages", response=list[RunPageOut])
@paginate(Paged)
@about(_("List what became of each page of a run."))
def list_run_pages(request: ProjectRequest, project_id: Path[int], run_id: int, state: PageState | None = None) -> Any:
    return having(get_object_or_404(request.project.runs, pk=run_id).pages.defer("trail"), state=state)
