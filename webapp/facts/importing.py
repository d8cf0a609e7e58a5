"""An earlier fact base joins the project."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import MAXYEAR, MINYEAR, date, datetime, time
from itertools import islice

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from extraction.exports.table import Table, as_text, encodable
from extraction.messages import GidError, say
from extraction.pages.page import site_of
from extraction.pages.saved import MAX_FILE_BYTES
from extraction.values.types import Value
from webapp.administration.limits import require_storage
from webapp.bulk import chunks
from webapp.facts.matching import Matching, fitted, match_columns, names_text
from webapp.facts.models import Fact, FactBase, ImportedFile, Observation
from webapp.facts.rebuilding import request_rebuild
from webapp.facts.recording import MAX_TITLE
from webapp.facts.retyping import note_types
from webapp.facts.stored import Trace, milliseconds, packed
from webapp.projects.models import Project
from webapp.tasks.jobs import start_task, tasks_doing
from webapp.tasks.models import Task


@transaction.atomic
def start_import(project: Project, upload: "UploadedFile[bytes]", user: User) -> None:
    if (upload.size or 0) > MAX_FILE_BYTES:
        raise GidError(say("The file is larger than %(limit)s MB.", limit=MAX_FILE_BYTES // 2**20))
    require_storage(project)
    content, name = upload.read(), (upload.name or "")[-200:]
    details = {"name": name, "content": content}
    file, is_new = project.imported_files.get_or_create(digest=hashlib.sha256(content).hexdigest(), defaults=details)
    if not is_new:
        raise GidError(say("This file is already imported. Remove it first to import it again."))
    start_task(project, say("Importing “%(name)s”…", name=name), import_file, file_id=file.pk, zone=user.time_zone)


def import_file(task: Task, file_id: int, zone: str) -> None:
    """All of the file, or none of it. A time that names no zone is taken to be in `zone`."""
    from extraction.imports import read_table  # slow to import

    file = task.project.imported_files.filter(pk=file_id, row_count=None).first()
    if file is None:
        return
    try:
        table = read_table(bytes(file.content), file.name, names_text(task.project))
        with timezone.override(zone):
            _write(task, file, table)
    except Exception:
        remove_import(file)
        raise


def _write(task: Task, file: ImportedFile, table: Table) -> None:
    rows = list(table.rows)
    if not rows:
        raise GidError(say("The file has column names but no rows."))
    with transaction.atomic():
        matching = match_columns(task.project, table.columns)
        note_types(FactBase.locked(task.project_id), [it.pk for it in matching.parameters.values()])
    observations = _observations(file, Table(table.columns, rows), matching)
    done = file.observations().count()  # an attempt that was interrupted wrote these
    for some in chunks(islice(observations, done, None)):
        task.report(task.stage, done, len(rows))
        done += len(Observation.objects.bulk_create(some))
    with transaction.atomic():
        if not ImportedFile.objects.filter(pk=file.pk).update(row_count=done, content=b""):
            file.observations().delete()  # it was removed meanwhile
        base = FactBase.locked(task.project_id)
        # A rebuild for a type that changed meanwhile has not seen the rows that were written after it.
        base.retyped += [it.pk for it in matching.parameters.values() if it.type != base.types.get(it.pk, it.type)]
        request_rebuild(base)
    task.notes.append(say("Rows imported from “%(name)s”: %(count)s.", name=file.name, count=done))
    if matching.added:
        task.notes.append(say("These columns became new parameters: %(names)s.", names=", ".join(matching.added)))


def _observations(file: ImportedFile, table: Table, matching: Matching) -> Iterator[Observation]:
    now, home = timezone.localtime(file.created_at), _only_site(file.project)
    types = [(place, it.pk, table.columns[place].type, it.type) for place, it in matching.parameters.items()]
    for number, row in enumerate(table.rows):
        title, url, seen = (None if place is None else row[place] for place in matching.origin)
        cells = {pk: fitted(row[place], own, wanted, now) for place, pk, own, wanted in types}
        yield Observation(
            project_id=file.project_id,
            page_id=file.pk,
            row=number,
            seen=milliseconds(_time(seen, now)),
            url=_plain(url),
            origin="" if url else home,
            title=_plain(title or file.name)[:MAX_TITLE],
            via="import",
            packed_values=packed({pk: reading.value for pk, (_, reading) in cells.items()}),
            traces={pk: Trace(texts, reason=reading.reason) for pk, (texts, reading) in cells.items()},
        )


def _only_site(project: Project) -> str:
    """Rows that name no source continue the project's site, if it has just one."""
    urls = list(project.pages.filter(kept=True, is_item=False).values_list("url", flat=True))
    return urls[0] if len(set(map(site_of, urls))) == 1 else ""


def _time(value: Value, now: datetime) -> datetime:
    if isinstance(value, str):
        with suppress(ValueError):
            value = datetime.fromisoformat(value)
    if not isinstance(value, date) or value.year in (MINYEAR, MAXYEAR):  # databases write those for "none"
        return now
    if isinstance(value, datetime):
        return value.replace(tzinfo=value.tzinfo or now.tzinfo)
    return datetime.combine(value, time.min, now.tzinfo)


def _plain(value: Value) -> str:
    return encodable(as_text(value)).replace("\0", "")


@transaction.atomic
def remove_import(file: ImportedFile) -> None:
    base = FactBase.locked(file.project_id)
    Fact.objects.filter(observation__in=file.observations()).delete()
    had_rows, _ = file.observations().delete()
    file.delete()
    if had_rows:
        request_rebuild(base)


def is_abandoned(file: ImportedFile) -> bool:
    """Its task was cancelled, or given up after its workers had died, so nobody is left to take its rows back."""
    tasks = tasks_doing(import_file, file.project).filter(state=Task.State.OPEN)
    return all(it["file_id"] != file.pk for it in tasks.values_list("arguments", flat=True))


def unfinished_files() -> QuerySet[ImportedFile]:
    return ImportedFile.objects.filter(row_count=None).defer("content")


@transaction.atomic
def remove_unfinished(file_id: int) -> None:
    if file := unfinished_files().select_for_update().filter(pk=file_id).first():
        remove_import(file)
