import json
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop as _
from ninja import Field, Path, Query, Router, Schema

from extraction.exports import FORMATS
from extraction.messages import GidError, say
from webapp.api.common import Id, Text, Window, about
from webapp.downloads import exported
from webapp.facts.models import Fact, FactBase, Observation
from webapp.facts.rebuilding import wait_for_rebuild
from webapp.facts.selection import AS_OF, Selection
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest
from webapp.runs.models import Run
from webapp.templatetags.gid import said

router = Router(tags=["facts"])

MAX_NOTES = 5  # a proxy refuses long headers
Format = StrEnum("Format", {key: key for key in FORMATS})  # type: ignore[misc]
FILE = {"description": "The file", "content": {it.mime: {} for it in FORMATS.values()}}


class Asked(Schema):
    view: Literal["now", "history"] = Field("now", description=_("The current facts, or every revision."))
    at: Text | None = Field(None, description=_("The facts as they stood at this time, in place of `view`."))
    run_id: Id | None = Field(None, description=_("Every row that this run saw, in place of `view`."))
    where: list[Text] = Field([], max_length=50, description=_("`COLUMN:CONDITION`, such as `price:100..500`."))
    sort: Text | None = Field(None, description=_("A column; after a minus it descends."))


class AskedPage(Asked, Window):
    pass


class AskedFile(Asked):
    format: Format = Format("csv")


class FactOut(Schema):
    id: int
    values: dict[str, Any] = Field(description=_("By parameter name: numbers, ISO dates, texts, lists or null."))
    source: str
    title: str
    seen: datetime
    run_id: int | None
    spec_id: int | None


class Facts(Schema):
    items: list[FactOut]
    count: int


class RunSelection(Selection):
    def __init__(self, run: Run, asked: dict[str, str]) -> None:
        self.run = run
        super().__init__(run.project, asked)

    def _in_view(self) -> QuerySet[Fact]:
        return Fact.objects.filter(observation__run=self.run)


@router.get("/facts", response=Facts)
@about(_("List the facts. A column is a parameter's name, `source` or `seen`; a condition is as on the site."))
def list_facts(request: ProjectRequest, project_id: Path[int], asked: Query[AskedPage]) -> dict[str, object]:
    selection = _select(request.project, asked)
    found = selection.observations(asked.offset, asked.limit)
    return {"items": [_fact(it, selection) for it in found], "count": selection.facts.count()}


@router.get("/export", openapi_extra={"responses": {200: FILE}})
@about(_("Export the facts to a file. The header `Gid-Notes` lists, as JSON, what the format had to change."))
def export_facts(request: ProjectRequest, project_id: Path[int], asked: Query[AskedFile]) -> FileResponse:
    response, notes = exported(asked.format, _select(request.project, asked).table(), "facts")
    response["Gid-Notes"] = json.dumps([said(note)[:120] for note in notes[:MAX_NOTES]])
    return response


def _select(project: Project, asked: Asked) -> Selection:
    wait_for_rebuild(project)
    columns = {"source": "source", "seen": "seen"} | {it.name: f"p{it.pk}" for it in FactBase.of(project).columns()}
    choices = {"view": AS_OF if asked.at else asked.view, "at": asked.at or ""}
    if asked.sort:
        sign = "-" if asked.sort.startswith("-") and asked.sort not in columns else ""
        choices["sort"] = sign + _column(columns, asked.sort.removeprefix(sign))
    for text in asked.where:
        # A name may itself have a colon in it.
        name = max((it for it in columns if text.startswith(f"{it}:")), key=len, default=text.partition(":")[0])
        column, condition = _column(columns, name), text[len(name) + 1 :]
        if column in choices or not condition.strip():
            raise GidError(say("Give “%(name)s” one condition after a colon, such as >5 or 5..10.", name=name))
        choices[column] = condition
    run = get_object_or_404(project.runs, pk=asked.run_id) if asked.run_id else None
    selection = RunSelection(run, choices) if run else Selection(project, choices)
    selection.require_sound()
    return selection


def _column(columns: dict[str, str], name: str) -> str:
    if name not in columns:
        raise GidError(
            say("There is no column “%(name)s”. Use one of: %(names)s.", name=name, names=", ".join(columns))
        )
    return columns[name]


def _fact(observation: Observation, selection: Selection) -> dict[str, object]:
    values = observation.values
    return {
        "id": observation.pk,
        "values": {it.name: values.get(it.pk) for it in selection.parameters},
        "source": selection.source_of(observation),
        "title": observation.title,
        "seen": observation.time,
        "run_id": observation.run_id,
        "spec_id": observation.spec_version_id,
    }
