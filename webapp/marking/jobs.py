"""What the annotator needs a browser for."""

import msgspec

from extraction.messages import GidError, say
from extraction.records.steps import spread
from extraction.specs.format import Step
from webapp.pages.jobs import fetch_entries
from webapp.pages.models import ProjectPage
from webapp.parameters.jobs import propose_from
from webapp.tasks.models import Task

ITEMS_SAMPLED = 20  # enough to meet a second layout that one page in ten has
PAGES_RENDERED_AGAIN = 8


def sample_items(task: Task, class_id: int, urls: list[str]) -> None:
    """Open a few of the pages behind a list's links, and propose their parameters."""
    page_class = task.project.classes.get(pk=class_id)
    if page_class.stored_pages(items=True).exists():
        return
    wanted = [
        ProjectPage.at(task.project, url, is_item=True, page_class=page_class) for url in spread(urls, ITEMS_SAMPLED)
    ]
    task.project.pages.filter(is_item=True, key__in=[entry.key for entry in wanted]).delete()
    entries = ProjectPage.objects.bulk_create(wanted)
    fetch_entries(task, entries)
    opened = [entry for entry in entries if entry.snapshot]
    if not opened:
        _fail_with_first_problem(entries)
    propose_from(task, opened, tick=True)


def render_again(task: Task, class_id: int, first_id: int, steps: list[dict[str, str]]) -> None:
    """The page in front of the user and a few others, after the spec's steps."""
    first = task.project.pages.get(pk=first_id)
    if not first.url:
        raise GidError(say("Steps need a live page, and this one is an uploaded file."))
    others = (
        task.project.classes.get(pk=class_id).stored_pages(items=first.is_item).exclude(pk=first_id).exclude(url="")
    )
    actions = msgspec.convert(steps, list[Step])
    fetch_entries(task, [first], actions)
    _fail_with_first_problem([first])
    fetch_entries(task, list(others[:PAGES_RENDERED_AGAIN]), actions)


def _fail_with_first_problem(entries: list[ProjectPage]) -> None:
    for entry in entries:
        if entry.problem:
            raise GidError(entry.problem)
