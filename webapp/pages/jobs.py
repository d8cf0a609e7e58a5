"""From a query or addresses to fetched pages in their classes."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from asgiref.sync import async_to_sync, sync_to_async
from django.db.models import Count

from extraction.fetching.errors import FetchError
from extraction.fetching.fetcher import Fetcher
from extraction.messages import GidError, Message, say
from extraction.specs.format import Step
from webapp.marking.lists import lists_on
from webapp.pages.classing import admit, refresh
from webapp.pages.engines import search_hits
from webapp.pages.fetching import fetcher_for
from webapp.pages.growing import sample_class
from webapp.pages.indexes import prefer_items
from webapp.pages.models import ProjectPage
from webapp.parameters.jobs import propose_parameters
from webapp.projects.models import Project
from webapp.snapshots.store import load_page
from webapp.tasks.models import Task

PAGES_AT_ONCE = 4
CHECKED_OF_A_KIND = 12  # of many pasted addresses of one shape; if these agree on a class, the rest join it unseen
MOST_CHECKED_OF_A_KIND = 200
CLASSES_SAMPLED_AT_ONCE = 3
LULL_SECONDS = 8.0
CLOSING_DATE = re.compile(r",?( (на|за|от|on|for|as of))? (\d\d?[./]\d\d?[./]\d{4}|\d{4}-\d\d-\d\d)$")

Work = Callable[[Task], object]


def find_pages(task: Task, query: str) -> None:
    project = task.project
    known_classes = set(project.classes.values_list("pk", flat=True))
    if query:
        task.report(say("Searching for “%(query)s”…", query=query))
        hits = search_hits(project, query, task.notes)
        found = [ProjectPage.at(project, hit.url, title=hit.title, snippet=hit.snippet) for hit in hits]
        ProjectPage.objects.bulk_create(found, ignore_conflicts=True)
    _open_waiting(task)
    if query and (notes := prefer_items(project, known_classes, query)):
        task.notes += notes
        _open_waiting(task)
    if first := project.pages.filter(state=ProjectPage.State.READY).first():
        # A project that began with an address was named after the site only until a title was known.
        Project.objects.filter(pk=project.pk, name=first.site).update(name=project_name(first.title) or first.site)
        if (reason := _try_proposing(task)) and not (first.snapshot and lists_on(load_page(first.snapshot))):
            task.notes.append(reason)  # with a list, such as a JSON file's, its columns are one click away
    for page_class in project.classes.filter(pages__kept=True).distinct()[:CLASSES_SAMPLED_AT_ONCE]:
        sample_class(page_class)


def _try_proposing(task: Task) -> Message | None:
    """Gives the reason if there is nothing to propose. The pages can be marked all the same."""
    try:
        propose_parameters(task)
    except GidError as error:
        return error.message
    return None


def _open_waiting(task: Task) -> None:
    kinds = _by_shape(list(task.project.pages.filter(state=ProjectPage.State.WAITING, is_item=False)))
    fetch_entries(task, [entry for kind in kinds for entry in kind[:CHECKED_OF_A_KIND]], in_a_lull=_try_proposing)
    for kind in kinds:
        _settle_rest(task, kind)


def fetch_entries(
    task: Task, entries: Sequence[ProjectPage], steps: Sequence[Step] = (), in_a_lull: Work | None = None
) -> None:
    """In a browser, with their styles and images. A page that fails keeps the reason, and the others go on.

    `in_a_lull` is done once if some pages have come and the rest hang, so that one dead site holds nobody up.
    """
    if entries:
        async_to_sync(_fetch_all)(task, fetcher_for(task.project), entries, steps, in_a_lull)


async def _fetch_all(
    task: Task, fetcher: Fetcher, entries: Sequence[ProjectPage], steps: Sequence[Step], in_a_lull: Work | None
) -> None:
    slots = asyncio.Semaphore(PAGES_AT_ONCE)

    async def fetch(entry: ProjectPage) -> None:
        try:
            async with slots:
                page = await fetcher.page(entry.url, browser=True, steps=steps, assets=True)
        except FetchError as error:
            await sync_to_async(_record_failure)(entry, error)
        else:
            await sync_to_async(admit)(entry, page)

    async with fetcher:
        fetches = {asyncio.create_task(fetch(entry)) for entry in entries}
        try:
            while fetches:
                await sync_to_async(task.report)(say("Opening the pages…"), len(entries) - len(fetches), len(entries))
                done, _ = await asyncio.wait(fetches, timeout=LULL_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                await asyncio.gather(*done)
                fetches -= done
                if in_a_lull and not done and any(entry.snapshot_id for entry in entries):
                    await sync_to_async(in_a_lull)(task)
                    in_a_lull = None
        finally:
            for pending in fetches:
                pending.cancel()
            await asyncio.gather(*fetches, return_exceptions=True)


def _record_failure(entry: ProjectPage, error: FetchError) -> None:
    entry.problem = error.message
    entry.state = ProjectPage.State.READY if entry.snapshot_id else ProjectPage.State.FAILED
    entry.save(update_fields=["state", "problem"])


def project_name(title: str) -> str:
    """A page's title without the site's name, and without a date, which the project outlives."""
    return CLOSING_DATE.sub("", re.split(r" [|—–-] ", title)[0][:200])


def _by_shape(entries: list[ProjectPage]) -> list[list[ProjectPage]]:
    kinds = defaultdict(list)
    for entry in entries:
        steps = urlsplit(entry.url).path.strip("/").split("/")
        section = re.sub(r"\d+", "", steps[0]) if len(steps) > 1 else ""
        kinds[entry.site, section, len(steps)].append(entry)
    return list(kinds.values())


def _settle_rest(task: Task, kind: list[ProjectPage]) -> None:
    """The addresses past the checked ones are fetched only while it is unclear what class they belong to."""
    checked, rest = kind[:CHECKED_OF_A_KIND], kind[CHECKED_OF_A_KIND:]
    if len({entry.page_class_id for entry in checked} - {None}) != 1:
        checked, rest = kind[:MOST_CHECKED_OF_A_KIND], kind[MOST_CHECKED_OF_A_KIND:]
        fetch_entries(task, checked[CHECKED_OF_A_KIND:])
    if not rest:
        return
    # Asked anew, since the user sees the classes as they fill and may have merged them.
    classes = task.project.classes.filter(pages__in=checked).alias(size=Count("pages"))
    if (commonest := classes.order_by("-size", "id").first()) is None:
        task.notes.append(say("No page of %(site)s could be opened, so the rest were not tried.", site=kind[0].site))
        return
    for entry in rest:
        entry.page_class, entry.state = commonest, ProjectPage.State.LISTED
    ProjectPage.objects.bulk_create(
        rest, update_conflicts=True, update_fields=["page_class", "state"], unique_fields=["id"]
    )
    refresh(commonest)
