from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop as _
from ninja import Field, Path, Router, Schema
from ninja.pagination import paginate

from extraction.specs.files import dump_spec
from webapp.api.common import Id, Input, Paged, Said, about, having, shown_as
from webapp.marking.models import SpecVersion
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest
from webapp.versions.history import portable, restore
from webapp.versions.importing import import_spec

router = Router(tags=["specs"])

# The engine reads and checks a spec itself, so the body is only described here.
SPEC_EXAMPLE = {"format": 1, "fields": [{"name": "title", "paths": [{"xpath": "//h1"}]}]}
SPEC_BODY = {"required": True, "content": {"application/json": {"schema": {"type": "object"}, "example": SPEC_EXAMPLE}}}


class SpecOut(Schema):
    id: int
    class_id: int | None = Field(validation_alias="page_class_id")
    number: int
    current: bool = Field(description=_("The next run will use it."))
    author: str | None = Field(None, validation_alias="author.email")
    note: Said
    created_at: datetime


class Rollback(Input):
    model_config = shown_as(current_id=7)

    current_id: Id = Field(description=_("The version that you take to be current. If it is not, the answer is 409."))


def _versions(project: Project) -> QuerySet[SpecVersion]:
    current = Exists(project.classes.filter(spec_version=OuterRef("pk")))
    return project.spec_versions.annotate(current=current).select_related("author").defer("spec", "teaching")


@router.get("/specs", response=list[SpecOut], url_name="spec_import")
@paginate(Paged)
@about(_("List the versions of the specs. The newest come first."))
def list_specs(
    request: ProjectRequest, project_id: Path[int], class_id: Id | None = None, current: bool | None = None
) -> Any:
    return having(_versions(request.project), page_class=class_id, current=current)


@router.post("/specs", response={201: SpecOut}, openapi_extra={"requestBody": SPEC_BODY})
@about(_("Add a spec. The body is a file of `gid learn`. With no `class_id`, it goes to the class it fits."))
def add_spec(request: ProjectRequest, project_id: Path[int], class_id: Id | None = None) -> SpecVersion:
    project = request.project
    page_class = get_object_or_404(project.classes, pk=class_id) if class_id else None
    return _versions(project).get(pk=import_spec(project, request.body, request.user, page_class).pk)


@router.get("/specs/{int:version_id}", response=dict[str, Any])
@about(_("Get the file that `gid extract` runs."))
def get_spec(request: ProjectRequest, project_id: Path[int], version_id: int) -> HttpResponse:
    version = get_object_or_404(request.project.spec_versions, pk=version_id)
    return HttpResponse(dump_spec(portable(version)), "application/json")


@router.post("/specs/{int:version_id}/restore", response={201: SpecOut}, url_name="api_spec_restore")
@about(_("Roll a spec back. The old version returns as a new one."))
def restore_spec(request: ProjectRequest, project_id: Path[int], version_id: int, body: Rollback) -> SpecVersion:
    versions = request.project.spec_versions
    version, base = get_object_or_404(versions, pk=version_id), get_object_or_404(versions, pk=body.current_id)
    return _versions(request.project).get(pk=restore(version, request.user, base_id=base.pk).pk)
