"""Pages as anybody would get them, with no credentials."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace

import zstandard
from asgiref.sync import async_to_sync

from extraction.fetching.address import web_url
from extraction.fetching.client import MAX_REDIRECTS, REDIRECTS
from extraction.fetching.fetcher import Fetcher, Source, checked
from extraction.fetching.plan import Plan
from extraction.fetching.reading import read_page
from extraction.history.personal import is_personal
from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.reading.cleaning import clean
from webapp.pages.fetching import fetcher_for
from webapp.scout.digests import Digest, digests_of
from webapp.scout.jobs import report
from webapp.scout.models import CachedPage, Errand, key_of

AT_ONCE = 20
SECONDS_A_PAGE = 90  # one slow site must not hold up the others
ENOUGH_CHARACTERS = 1000


class _LeftOutError(Exception):
    """The address leads to one that looks personal, or leads on without end."""


def read(errand: Errand, urls: Sequence[str], *, are_hits: bool) -> Iterator[Digest | None]:
    """In the order given. None for a dead link, and for a page with no words."""
    for start in range(0, len(urls), AT_ONCE):
        report(errand, say("Reading pages: %(done)s of %(total)s…", done=start, total=len(urls)))
        some = {url: key_of(url) for url in urls[start : start + AT_ONCE]}
        cached = CachedPage.objects.filter(key__in=some.values()).values_list("key", "packed_digest")
        digests = {key: Digest.unpacked(packed) for key, packed in cached}
        missing = [url for url, key in some.items() if key not in digests]
        opened = _open_all(fetcher_for(None), missing, are_hits) if missing else []
        pages = {some[url]: page for url, page in zip(missing, opened, strict=True) if page}
        fresh = {key: it for key, it in zip(pages, digests_of(list(pages.values())), strict=True) if it.keywords}
        CachedPage.objects.bulk_create(
            [
                CachedPage(
                    key=key,
                    fetched_by=errand.scout,
                    is_hit=are_hits,
                    packed_digest=it.packed(),
                    packed_markup=zstandard.compress(pages[key].markup.encode(errors="replace")) if are_hits else None,
                )
                for key, it in fresh.items()
            ],
            ignore_conflicts=True,
        )
        yield from map((digests | fresh).get, some.values())


@async_to_sync
async def _open_all(fetcher: Fetcher, urls: list[str], are_hits: bool) -> list[Page | None]:
    async def page_or_none(url: str) -> Page | None:
        try:
            return await asyncio.wait_for(_open(fetcher, url, are_hits), SECONDS_A_PAGE)
        except (GidError, TimeoutError, _LeftOutError):
            return None

    async with fetcher:
        return await asyncio.gather(*map(page_or_none, urls))


async def _open(fetcher: Fetcher, url: str, is_hit: bool) -> Page | None:
    source = await (fetcher.source(url, browser=True) if is_hit else _harmless_source(fetcher, url))
    if source:
        if not source.is_html:
            return None
        # Like a saved file, it is mended as a browser would: no browser has vouched for the quick parse.
        page = replace(source.page, via="file")
        if not _may_be_drawn(page):
            return checked(page, redirected=source.response.redirected)
    return (await fetcher.render(url, source, Plan(stays=not is_hit)))[0][-1]


async def _harmless_source(fetcher: Fetcher, url: str) -> Source:
    """Every hop of a history's address is judged: a harmless short link may lead on to "unsubscribe"."""
    for hop in range(MAX_REDIRECTS + 1):
        if is_personal(url):
            break
        response = await fetcher.request(url, follow_redirects=False)
        if response.status not in REDIRECTS or "Location" not in response.headers:
            return Source(replace(response, redirected=hop > 0), *read_page(response))
        url = str(web_url(response.headers["Location"], web_url(url)))
    raise _LeftOutError


def _may_be_drawn(page: Page) -> bool:
    """Whether scripts may bring its content. The browser is slow, so a page that already has its text is spared it."""
    return page.root.find(".//script") is not None and len(clean(page).text) < ENOUGH_CHARACTERS
