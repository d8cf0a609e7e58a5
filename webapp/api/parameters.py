from typing import Any

from django.db import transaction
from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_noop as _
from ninja import Field, Path, Router, Schema
from ninja.pagination import paginate

from extraction.values.types import Kind
from webapp.api.common import Input, Paged, about, having, shown_as
from webapp.forms import cleaned
from webapp.parameters.editing import ParameterForm, accept_named, remove
from webapp.parameters.models import Parameter
from webapp.projects.scope import ProjectRequest

router = Router(tags=["parameters"])


class ParameterOut(Schema):
    id: int
    name: str
    kind: Kind
    unit: str
    accepted: bool = Field(description=_("Otherwise it is only proposed."))
    examples: list[str]


class NewParameter(Input):
    model_config = shown_as(name="price", kind="money")

    name: str
    kind: Kind | None = None
    unit: str | None = None


class ParameterChange(Input):
    model_config = shown_as(unit="kg")

    name: str | None = None
    kind: Kind | None = None
    unit: str | None = None
    accepted: bool | None = None


@router.get("/parameters", response=list[ParameterOut], url_name="parameters_add")
@paginate(Paged)
@about(_("List the parameters."))
def list_parameters(request: ProjectRequest, project_id: Path[int], accepted: bool | None = None) -> Any:
    return having(request.project.parameters.all(), accepted=accepted)


@router.post("/parameters", response={201: ParameterOut})
@about(_("Add a parameter. If the project has one of this name, that one is accepted."))
def add_parameter(request: ProjectRequest, project_id: Path[int], body: NewParameter) -> Parameter:
    with transaction.atomic():
        return _changed(request, accept_named(request.project, body.name), body)


@router.patch("/parameters/{int:parameter_id}", response=ParameterOut, url_name="parameter")
@about(_("Change a parameter. A new name keeps the facts; a new kind or unit reads them again."))
def change_parameter(
    request: ProjectRequest, project_id: Path[int], parameter_id: int, body: ParameterChange
) -> Parameter:
    return _changed(request, get_object_or_404(request.project.parameters, pk=parameter_id), body)


@router.delete("/parameters/{int:parameter_id}", response={204: None})
@about(_("Delete a parameter. One that has a spec or facts only stops being accepted."))
def delete_parameter(request: ProjectRequest, project_id: Path[int], parameter_id: int) -> None:
    remove(get_object_or_404(request.project.parameters, pk=parameter_id))


def _changed(request: ProjectRequest, parameter: Parameter, body: Input) -> Parameter:
    cleaned(form := ParameterForm(model_to_dict(parameter) | body.given(), instance=parameter))
    return form.apply(request.user)
