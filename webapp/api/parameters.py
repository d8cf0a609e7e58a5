from typing import Any

from django.db import transaction
from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from ninja import Field, Path, Router, Schema
from ninja.pagination import paginate

from extraction.values.types import Kind
from webapp.api.common import Input, Paged, having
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
    accepted: bool = Field(description="Otherwise it is only proposed.")
    examples: list[str]


class NewParameter(Input):
    name: str
    kind: Kind | None = None
    unit: str | None = None


class ParameterChange(Input):
    name: str | None = None
    kind: Kind | None = None
    unit: str | None = None
    accepted: bool | None = None


@router.get("/parameters", response=list[ParameterOut], url_name="parameters_add")
@paginate(Paged)
def list_parameters(request: ProjectRequest, project_id: Path[int], accepted: bool | None = None) -> Any:
    return having(request.project.parameters.all(), accepted=accepted)


@router.post("/parameters", response={201: ParameterOut})
def add_parameter(request: ProjectRequest, project_id: Path[int], body: NewParameter) -> Parameter:
    """If the project has one of this name, that one is accepted."""
    with transaction.atomic():
        return _changed(request, accept_named(request.project, body.name), body)


@router.patch("/parameters/{int:parameter_id}", response=ParameterOut, url_name="parameter")
def change_parameter(
    request: ProjectRequest, project_id: Path[int], parameter_id: int, body: ParameterChange
) -> Parameter:
    """A new name keeps the facts. With a new kind or unit they are read again from their text."""
    return _changed(request, get_object_or_404(request.project.parameters, pk=parameter_id), body)


@router.delete("/parameters/{int:parameter_id}", response={204: None})
def delete_parameter(request: ProjectRequest, project_id: Path[int], parameter_id: int) -> None:
    """One that has a spec or facts only stops being accepted."""
    remove(get_object_or_404(request.project.parameters, pk=parameter_id))


def _changed(request: ProjectRequest, parameter: Parameter, body: Input) -> Parameter:
    cleaned(form := ParameterForm(model_to_dict(parameter) | body.given(), instance=parameter))
    return form.apply(request.user)
