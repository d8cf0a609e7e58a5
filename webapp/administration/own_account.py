"""Taking one's data away, and leaving."""

import shutil
import tempfile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.contrib import messages
from django.contrib.auth import logout
from django.db.models import Q
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from accounts.access import user_of
from accounts.models import User
from extraction.exports import Table, export
from extraction.messages import GidError
from extraction.specs.files import dump_spec
from webapp.administration.forms import FarewellForm
from webapp.administration.users import delete_account
from webapp.api.schedules import described
from webapp.facts.selection import HISTORY, NOW, Selection
from webapp.projects.models import Project
from webapp.projects.scope import projects_of
from webapp.schedules.models import Schedule
from webapp.scout.exporting import scout_data
from webapp.templatetags.gid import said
from webapp.versions.history import portable

FACT_FILES = {"facts.csv": NOW, "history.jsonl": HISTORY}


@require_safe
def download(request: HttpRequest) -> HttpResponseBase:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        _write_account(user_of(request), file)
    except GidError as error:
        file.close()
        messages.error(request, said(error.message))
        return redirect("profile")
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename="gid-account.zip")


def delete(request: HttpRequest) -> HttpResponse:
    user = User.objects.get(pk=user_of(request).pk)  # a copy: a refused deletion must not leave the request's changed
    form = FarewellForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            delete_account(user)
        except GidError as error:
            form.add_error(None, said(error.message))
        else:
            logout(request)
            return redirect("login")
    return render(
        request, "administration/farewell.html", {"form": form, "projects": user.own_workspace.projects.all()}
    )


def _write_account(user: User, file: IO[bytes]) -> None:
    """Their personal projects, and those that they began in their teams. It holds no secret."""
    account = {name: getattr(user, name) for name in ("email", "language", "time_zone", "joined_at")}
    account["teams"] = [it.workspace.name for it in user.memberships.filter(workspace__person=None)]
    account["search_engines"] = list(user.engines.values("name", "address", "xpath"))
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("account.json", _json(account))
        if scout := scout_data(user):
            archive.writestr("scout.json", _json(scout))
        for project in projects_of(user).filter(Q(workspace__person=user) | Q(created_by=user)):
            _write_project(project, archive)


def _write_project(project: Project, archive: ZipFile) -> None:
    folder = f"{project.pk}-{slugify(project.name, allow_unicode=True)[:60]}"
    details = {
        "name": project.name,
        "query": project.query,
        "schedule": described(Schedule.of(project)) | {"problem": said(Schedule.of(project).problem)},
        "parameters": list(project.parameters.values("name", "kind", "unit", "accepted")),
        "classes": list(project.classes.values("id", "name")),
        "pages": list(project.pages.filter(is_item=False).values("url", "title", "kept", "page_class")),
        "feed_sources": list(project.sources.values_list("url", flat=True)),
    }
    archive.writestr(f"{folder}/project.json", _json(details))
    for version in project.spec_versions.filter(page_class__isnull=False).iterator():
        name = f"{folder}/specs/class-{version.page_class_id}-v{version.number}.json"
        archive.writestr(name, dump_spec(portable(version)))
    for name, view in FACT_FILES.items():
        if (table := Selection(project, {"view": view}).table()).columns:
            _write_table(table, archive, f"{folder}/{name}")


def _write_table(table: Table, archive: ZipFile, name: str) -> None:
    with tempfile.TemporaryFile() as file, archive.open(name, "w", force_zip64=True) as member:
        export(name.rpartition(".")[2], table, file)
        file.seek(0)
        shutil.copyfileobj(file, member)


def _json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value))
