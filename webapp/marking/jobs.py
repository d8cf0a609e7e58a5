"""What the annotator needs a browser for."""

from math import ceil
from typing import Any

import msgspec
from asgiref.sync import async_to_sync
from msgspec.structs import replace

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.plan import Stop
from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.records.steps import spread
from extraction.running.extractor import Extractor
from extraction.specs.format import FORMAT, Field, Item, Paging, Path, Rows, Spec
from webapp.marking.lists import item_urls
from webapp.pages.fetching import fetcher_for
from webapp.pages.jobs import fetch_entries
from webapp.pages.models import PageClass, ProjectPage
from webapp.pages.walking import item_addresses
from webapp.parameters.jobs import propose_from
from webapp.tasks.jobs import start_task
from webapp.tasks.models import Task

ITEMS_SAMPLED = 20  # enough to meet a second layout that one page in ten has


def start_sampling_items(page_class: PageClass, spec: Spec, link: Path, page: Page) -> None:
    """`spec` is that of the list on `page`. If the page has few records, those of the next pages are sampled too."""
    urls = item_urls(spec, link, page)
    arguments: dict[str, Any] = {"class_id": page_class.pk, "urls": urls}
    if spec.paging and page.url and 2 * len(urls) <= ITEMS_SAMPLED:
        linked = replace(spec, item=Item(link, Spec(FORMAT, ())))
        arguments["further"] = page.url, msgspec.to_builtins(linked)
    if urls:
        start_task(page_class.project, say("Opening the pages…"), sample_items, **arguments)


def sample_items(task: Task, class_id: int, urls: list[str], further: tuple[str, object] | None = None) -> None:
    """Open a few of the pages behind a list's links, and propose their parameters."""
    page_class = task.project.classes.filter(pk=class_id).first()
    if page_class is None or page_class.stored_pages(items=True).exists():
        return
    if further:
        url, spec = further
        urls = item_addresses(task, msgspec.convert(spec, Spec), url, ceil(ITEMS_SAMPLED / len(urls))) or urls
    wanted = [
        ProjectPage.at(task.project, url, is_item=True, page_class=page_class) for url in spread(urls, ITEMS_SAMPLED)
    ]
    task.project.pages.filter(is_item=True, key__in=[entry.key for entry in wanted]).delete()
    entries = ProjectPage.objects.bulk_create(wanted)
    fetch_entries(task, entries)
    opened = [entry for entry in entries if entry.snapshot]
    if not opened and (problem := next(filter(None, (entry.problem for entry in entries)), None)):
        raise GidError(problem)
    propose_from(task, opened, tick=True)


def start_trying_scroll(page_class: PageClass, entry: ProjectPage, rows: Rows) -> None:
    """Once for each class. Nothing in a page's markup tells that its list is endless."""
    if PageClass.objects.filter(pk=page_class.pk, grows_on_scroll=None).update(grows_on_scroll=False):
        arguments = {"class_id": page_class.pk, "url": entry.url, "rows": msgspec.to_builtins(rows)}
        start_task(page_class.project, say("Checking whether scrolling brings more rows…"), try_scroll, **arguments)


def try_scroll(task: Task, class_id: int, url: str, rows: dict[str, object]) -> None:
    whole_record = Field("record", (Path("."),), in_row=True)
    spec = Spec(FORMAT, (whole_record,), msgspec.convert(rows, Rows), Paging("scroll", max_pages=2))
    if async_to_sync(_reaches_its_cap)(fetcher_for(task.project), spec, url):
        task.project.classes.filter(pk=class_id).update(grows_on_scroll=True)
        saved = task.project.classes.filter(pk=class_id).values_list("spec_version__spec", flat=True).first()
        if saved and not saved.paging:  # it was confirmed before this answer came
            task.notes.append(say("This list grows as it is scrolled. Tick “Scroll down for more” in the marking."))


async def _reaches_its_cap(fetcher: Fetcher, spec: Spec, url: str) -> bool:
    async with fetcher:
        return (await Extractor(spec, fetcher).visit(url)).stop == Stop.CAP
