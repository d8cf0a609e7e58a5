"""Every request that changes a project or a team is recorded here, so no view has to remember to."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve

from accounts.models import User
from extraction.messages import Message
from webapp.activity.recording import record
from webapp.activity.sentences import DELETING, sentence_for

Handler = Callable[[HttpRequest], HttpResponse]


class _Writes:
    """A form with errors and an accepted edit may both answer 200, but only one of them writes."""

    seen = False

    def __call__(self, execute: Callable[..., Any], sql: str, *others: Any) -> Any:
        self.seen |= sql.startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *others)


def record_activity(handler: Handler) -> Handler:
    """A view names its subject by setting `request.project` or `request.team`, as `project_view` does."""

    def middleware(request: HttpRequest) -> HttpResponse:
        sentence = None if request.method in ("GET", "HEAD") else _sentence(request)
        if sentence is None:
            return handler(request)
        with connection.execute_wrapper(writes := _Writes()):
            response = handler(request)
        if writes.seen and response.status_code < 400 and not getattr(request, "was_refused", False):
            _record(request, sentence)
        return response

    return middleware


def _sentence(request: HttpRequest) -> Message | None:
    """Before the view, which may delete or rename what the sentence names."""
    with suppress(Resolver404):
        route = resolve(request.path_info)
        name = route.url_name or ""
        return sentence_for(DELETING.get(name, name) if request.method == "DELETE" else name, route.kwargs)
    return None


def _record(request: HttpRequest, sentence: Message) -> None:
    project = getattr(request, "project", None)
    workspace = project.workspace if project else getattr(request, "team", None)
    if workspace and workspace.pk and isinstance(request.user, User):
        record(workspace, request.user, sentence, project)
