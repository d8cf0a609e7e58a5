"""Stored pages opened again, with their styles and after a spec's steps, for the annotator to show."""

from collections.abc import Iterable, Sequence

import msgspec

from extraction.messages import GidError, say
from extraction.specs.format import Step
from webapp.pages.jobs import fetch_entries
from webapp.pages.models import ProjectPage
from webapp.projects.models import Project
from webapp.tasks.jobs import start_task
from webapp.tasks.models import Task


def start_opening_again(project: Project, entries: Iterable[ProjectPage], steps: Sequence[Step]) -> None:
    """Uploaded files are left as they are."""
    if page_ids := list(dict.fromkeys(entry.pk for entry in entries if entry.url)):
        stage = say("Opening the pages…")
        start_task(project, stage, open_again, page_ids=page_ids, steps=msgspec.to_builtins(steps))


def open_again(task: Task, page_ids: list[int], steps: list[dict[str, str]]) -> None:
    """The first page goes alone: a step that fails there is reported, and is not tried on the rest."""
    found, actions = task.project.pages.in_bulk(page_ids), msgspec.convert(steps, list[Step])
    entries = [found[pk] for pk in page_ids if pk in found]
    fetch_entries(task, entries[:1], actions)
    if actions and entries and entries[0].problem:
        raise GidError(entries[0].problem)
    fetch_entries(task, entries[1:], actions)
