"""New articles from a feed's sources, stored for the workers that read."""

import asyncio
from contextlib import suppress
from datetime import MINYEAR, timedelta
from urllib.parse import urlsplit

from asgiref.sync import async_to_sync, sync_to_async
from django.db import transaction
from django.utils import timezone

from extraction.fetching.errors import FetchError
from extraction.fetching.fetcher import Fetcher
from extraction.messages import GidError, Message, say
from extraction.pages.page import Asset, Page, site_of
from extraction.reading.metadata import metadata_of
from webapp.administration.limits import require_storage
from webapp.feeds.headlines import Headline, announced_feed, in_feed, on_page
from webapp.feeds.models import Item, Source
from webapp.pages.fetching import fetcher_for
from webapp.pages.models import key_of
from webapp.projects.models import Project
from webapp.queues import QueueName
from webapp.reading.models import Document
from webapp.snapshots.store import store_pages
from webapp.tasks.jobs import start_task, tasks_doing
from webapp.tasks.models import Task

NEWEST_OF_A_SOURCE = 30
MAX_PICTURE_BYTES = 3 * 2**20
FAULTS_IN_A_ROW = 5  # then the source is left alone until the next time
GATHERING = say("Gathering the news…")


def start_gathering(project: Project, queue: QueueName = "interactive") -> None:
    if not tasks_doing(gather, project).filter(state=Task.State.OPEN).exists():
        start_task(project, GATHERING, gather, queue)


def gather(task: Task) -> None:
    """Sources that are added meanwhile are served too."""
    served: list[int] = []
    while sources := list(task.project.sources.exclude(pk__in=served)):
        _gather_all(task, fetcher_for(task.project), sources)
        served += [source.pk for source in sources]


@async_to_sync
async def _gather_all(task: Task, fetcher: Fetcher, sources: list[Source]) -> None:
    async with fetcher:
        outcomes = await asyncio.gather(*(_check(task, fetcher, it) for it in sources), return_exceptions=True)
    for outcome in filter(None, outcomes):
        raise outcome


async def _check(task: Task, fetcher: Fetcher, source: Source) -> None:
    try:
        await sync_to_async(require_storage)(task.project)
        problem = await _take_new(task, fetcher, source)
    except GidError as error:
        problem = error.message
    await Source.objects.filter(pk=source.pk).aupdate(checked_at=timezone.now(), problem=problem)


async def _take_new(task: Task, fetcher: Fetcher, source: Source) -> Message | None:
    """An article that fails is tried again next time. It is the source's problem only if none has come through."""
    headlines, browser = await _headlines(fetcher, source.url)
    new = await sync_to_async(_unknown)(source, headlines[:NEWEST_OF_A_SOURCE])
    found_at, faults, is_first = timezone.now(), list[Message](), True
    for place, headline in enumerate(new):
        await sync_to_async(task.report)(GATHERING)
        try:
            page = await fetcher.page(headline.url, browser=browser, assets=is_first)
        except FetchError as error:
            faults.append(error.message)
            if len(faults) >= FAULTS_IN_A_ROW and (error.retryable or error.state == "blocked"):
                return error.message
            continue
        faults, is_first, said = [], False, metadata_of(page)
        # Site generators write the year 1 for an article that has no date.
        stated = next((it for it in (headline.published, said.published) if it and it.year > MINYEAR), found_at)
        # Undated articles keep the order of their list, and no date holds one at the top from the future.
        published = min(stated, found_at - timedelta(milliseconds=place))
        headline = headline._replace(published=published, picture=headline.picture or said.image or "")
        await _add_picture(fetcher, page, headline.picture)
        await sync_to_async(_store)(source, headline, page)
    return faults[-1] if faults and len(faults) == len(headlines) else None


async def _headlines(fetcher: Fetcher, url: str) -> tuple[list[Headline], bool]:
    """With whether the site needs a browser."""
    response = await fetcher.request(url)
    if (listed := in_feed(response.body, response.url)) is not None:
        return listed, False
    with suppress(FetchError):  # the browser may fare better, and says why if it does not
        if found := await _of_front_page(fetcher, await fetcher.page(url, browser=False)):
            return found, False
    if found := await _of_front_page(fetcher, await fetcher.page(url, browser=True)):
        return found, True
    raise GidError(say("No headlines were found here. Give the site's front page, a section or its RSS address."))


async def _of_front_page(fetcher: Fetcher, page: Page) -> list[Headline]:
    address = urlsplit(page.url)
    # A section announces the feed of the whole site, which is not what was asked for.
    if not (address.path.strip("/") or address.query) and (announced := announced_feed(page)):
        with suppress(FetchError):
            response = await fetcher.request(announced)
            if listed := in_feed(response.body, response.url):
                return listed
    return on_page(page)


async def _add_picture(fetcher: Fetcher, page: Page, url: str) -> None:
    if url and url not in page.assets:
        with suppress(FetchError):
            response = await fetcher.request(url, robots=False)
            if response.status == 200 and response.mime.startswith("image/") and len(response.body) < MAX_PICTURE_BYTES:
                page.assets[url] = Asset(response.mime, response.body)


def _unknown(source: Source, headlines: list[Headline]) -> list[Headline]:
    same = Document.objects.filter(project=source.project_id, key__in=[key_of(it.url) for it in headlines])
    known = set(same.filter(item__isnull=False).values_list("key", flat=True))
    return [it for it in headlines if key_of(it.url) not in known]


@transaction.atomic
def _store(source: Source, headline: Headline, page: Page) -> None:
    if not Source.objects.select_for_update().filter(pk=source.pk).exists():
        return
    project = source.project
    snapshot = store_pages(project, [page])[0]
    details = {"url": headline.url, "site": site_of(page.url)[:300], "title": headline.title}
    document, _ = project.documents.get_or_create(key=key_of(headline.url), defaults=details)
    picture = snapshot.assets.filter(url=headline.picture, mime__startswith="image/").first()
    item = {"source": source, "published_at": headline.published, "picture": picture}
    Item.objects.get_or_create(document=document, defaults=item)
    same = project.documents.filter(pk=document.pk)
    same.filter(page=None).update(snapshot=snapshot)
    same.read_again()
