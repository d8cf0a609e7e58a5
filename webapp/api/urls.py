"""The API put together: how it reads and writes JSON, and how it says no."""

from importlib.metadata import version
from typing import Any

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import path
from django.utils.translation import gettext as _
from django.views.generic import RedirectView
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.operation import Operation
from ninja.parser import Parser
from ninja.renderers import BaseRenderer

from extraction.messages import GidError
from webapp.api import facts, pages, parameters, projects, runs, schedules, specs
from webapp.api.common import Problem
from webapp.api.reference import Reference
from webapp.api.scope import TokenAuth
from webapp.marking.versions import StaleVersionError
from webapp.runs.starting import RunGoingError
from webapp.templatetags.gid import said

DESCRIPTION = "Make a token on your [account page](/account/), and send it as `Authorization: Bearer TOKEN`."
REFUSAL = {"description": "Why not", "content": {"application/json": {"schema": Problem.model_json_schema()}}}


class StrictParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        """Unlike `json`, msgspec refuses half a surrogate pair, which no database would take."""
        return msgspec.json.decode(request.body)


class ExactRenderer(BaseRenderer):
    media_type = "application/json"
    encoder = msgspec.json.Encoder(decimal_format="number")

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return self.encoder.encode(data)


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> Any:
        schema = super().get_openapi_schema(**options)
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"]["4XX"] = REFUSAL
        return schema


api = Api(
    title="Gid",
    version=version("gid"),
    description=DESCRIPTION,
    urls_namespace="api",
    auth=TokenAuth(),
    parser=StrictParser(),
    renderer=ExactRenderer(),
    docs=Reference(),
)
api.add_router("", projects.router)
for module in pages, parameters, specs, runs, schedules, facts:
    api.add_router("/projects/{int:project_id}", module.router)


def refuse(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case GidError():
            status, detail = 409 if isinstance(error, RunGoingError | StaleVersionError) else 400, said(error.message)
        case ValidationError():
            status, detail = 422, " ".join(f"{_place(it['loc'])}: {it['msg']}." for it in error.errors[:10])
        case AuthenticationError():
            status, detail = 401, _("Send a token from your account page as “Authorization: Bearer TOKEN”.")
        case PermissionDenied():
            status, detail = 403, str(error) or _("Your role in this team does not allow that.")
        case Http404():
            status, detail = 404, _("There is no such thing, or it is not yours to see.")
        case _:
            status, detail = 400, _("The request is too large or cannot be read.")
    response = api.create_response(request, {"detail": detail}, status=status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def _place(location: tuple[str | int, ...]) -> str:
    return ".".join(str(step) for step in location if step != "body") or "body"


REFUSALS = GidError, ValidationError, AuthenticationError, PermissionDenied, Http404
for kind in *REFUSALS, SuspiciousOperation, MultiPartParserError:
    api.add_exception_handler(kind, refuse)

app_name = "api"
urlpatterns: list[Any] = [
    path("", RedirectView.as_view(pattern_name="api:openapi-view"), name="api-root"),
    *api.urls[0],
]
for pattern in urlpatterns:
    login_not_required(pattern.callback)  # a token stands in for the session
