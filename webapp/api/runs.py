from datetime import datetime
from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Path, Router, Schema
from ninja.pagination import paginate

from webapp.api.common import Input, Paged, Said, having, listed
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
    problem: Said = Field(description="Why it paused by itself.")
    health: Health | None = Field(None, validation_alias="verdict.state", description="Known just after it finishes.")
    started_at: datetime
    finished_at: datetime | None
    scheduled_for: datetime | None
    on_stored_pages: bool
    cut_short: bool = Field(validation_alias="is_cut_short", description="It reached the limit of pages.")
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
    action: Literal["pause", "resume", "cancel", "retry"]


def _runs(project: Project) -> QuerySet[Run]:
    return project.runs.select_related("verdict")


@router.get("/runs", response=list[RunOut], url_name="run_start")
@paginate(Paged)
def list_runs(request: ProjectRequest, project_id: Path[int], state: RunState | None = None) -> Any:
    """The newest first."""
    return having(_runs(request.project), state=state)


@router.post("/runs", response={201: RunOut})
def add_run(request: ProjectRequest, project_id: Path[int], on_stored_pages: bool = False) -> Run:
    """Starts a run; 409 if one is going. `on_stored_pages` reads the last run's pages again and fetches nothing."""
    return start_run(request.project, request.user, on_stored_pages=on_stored_pages)


@router.get("/runs/{int:run_id}", response=RunOut)
def get_run(request: ProjectRequest, project_id: Path[int], run_id: int) -> Run:
    return get_object_or_404(_runs(request.project), pk=run_id)


@router.post("/runs/{int:run_id}/control", response=RunOut, url_name="run_control")
def control_run(request: ProjectRequest, project_id: Path[int], run_id: int, body: RunChange) -> Run:
    """`retry` tries the latest run's failed pages again. Asking twice, or too late, changes nothing."""
    CONTROLS[body.action](get_object_or_404(request.project.runs, pk=run_id))
    return _runs(request.project).get(pk=run_id)


@router.get("/runs/{int:run_id}/pages", response=list[RunPageOut])
@paginate(Paged)
def list_run_pages(request: ProjectRequest, project_id: Path[int], run_id: int, state: PageState | None = None) -> Any:
    """What became of each page."""
    return having(get_object_or_404(request.project.runs, pk=run_id).pages.defer("trail"), state=state)
