"""All that is one user's own, as an archive."""

import shutil
import tempfile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.db.models import Q

from accounts.models import User
from extraction.exports import Table, export
from extraction.specs.files import dump_spec
from webapp.api.schedules import described
from webapp.facts.selection import HISTORY, NOW, Selection
from webapp.projects.models import Project
from webapp.projects.scope import projects_of
from webapp.schedules.models import Schedule
from webapp.scout.exporting import scout_data
from webapp.templatetags.gid import said
from webapp.versions.history import portable

FACT_FILES = {"facts.csv": NOW, "history.jsonl": HISTORY}


def write_account(user: User, file: IO[bytes]) -> None:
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
    folder = f"{project.pk}-{project.slug}"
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
