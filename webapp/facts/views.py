"""The table of facts, its downloads, and where each cell came from."""

from typing import NamedTuple

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from extraction.pages.page import site_of
from extraction.values.types import NUMERIC_KINDS
from webapp.downloads import download
from webapp.facts.highlight import lookalikes, nodes_of
from webapp.facts.models import Observation
from webapp.facts.selection import Selection
from webapp.facts.stored import Trace
from webapp.parameters.models import Parameter
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.snapshots.views import inert_page
from webapp.templatetags.gid import shown

ROWS_ON_A_SCREEN = 50
SHOWN_CHARACTERS = 200
MAX_PAGE_DIGITS = 7


class ShownCell(NamedTuple):
    parameter_id: str
    text: str
    is_number: bool


class ShownRow(NamedTuple):
    observation: Observation
    site: str
    cells: list[ShownCell]


def page_number(request: HttpRequest) -> int:
    text = request.GET.get("page", "")
    return max(int(text), 1) if text.isdecimal() and len(text) <= MAX_PAGE_DIGITS else 1


@project_view
def table(request: ProjectRequest, project: Project) -> HttpResponse:
    selection, number = Selection(project, request.GET.dict()), page_number(request)
    start = (number - 1) * ROWS_ON_A_SCREEN
    found = selection.observations(start, ROWS_ON_A_SCREEN + 1)
    rows = [_shown_row(it, selection.parameters) for it in found[:ROWS_ON_A_SCREEN]]
    context = {
        "selection": selection,
        "rows": rows,
        "number": number,
        "has_next": len(found) > ROWS_ON_A_SCREEN,
        "first": start + 1,
        "last": start + len(rows),
        "numeric_kinds": NUMERIC_KINDS,
    }
    return render(request, "facts/table.html", context)


def _shown_row(observation: Observation, parameters: list[Parameter]) -> ShownRow:
    values = observation.values
    cells = [
        ShownCell(str(it.pk), shown(values.get(it.pk))[:SHOWN_CHARACTERS], it.kind in NUMERIC_KINDS)
        for it in parameters
    ]
    return ShownRow(observation, site_of(observation.url), cells)


@project_view
def count(request: ProjectRequest, project: Project) -> HttpResponse:
    """Asked for after the rows are shown, since counting takes as long as finding them."""
    return HttpResponse(shown(Selection(project, request.GET.dict()).facts.count()))


@project_view
def download_facts(request: ProjectRequest, project: Project) -> FileResponse:
    stem = project.slug or "facts"
    return download(request, Selection(project, request.GET.dict()).table(), stem)


@project_view
def cell(request: ProjectRequest, project: Project, observation_id: int, parameter_id: int) -> HttpResponse:
    observation = get_object_or_404(project.observations.select_related("run", "spec_version"), pk=observation_id)
    trace = observation.traces.get(parameter_id)
    snapshot = project.snapshots.filter(pk=trace.snapshot_id).first() if trace and trace.snapshot_id else None
    context = {
        "observation": observation,
        "parameter": get_object_or_404(project.parameters, pk=parameter_id),
        "value": observation.values.get(parameter_id),
        "trace": trace,
        "snapshot": snapshot,
        "url": snapshot.url if snapshot else observation.url,
        "time": snapshot.fetched_at if snapshot and snapshot.url != observation.url else observation.time,
        "via": snapshot.via if snapshot else observation.via,
    }
    return render(request, "facts/cell.html", context)


@project_view
def cell_page(request: ProjectRequest, project: Project, observation_id: int, parameter_id: int) -> HttpResponse:
    observation = get_object_or_404(project.observations, pk=observation_id)
    snapshot = get_object_or_404(project.snapshots, pk=observation.traces.get(parameter_id, Trace([])).snapshot_id)
    return inert_page(
        snapshot, nodes_of(observation, parameter_id, snapshot), lenders=lookalikes(observation, snapshot)
    )
