"""Pages as anybody would get them: no credentials, and no browser to run their scripts."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace

from asgiref.sync import async_to_sync

from extraction.fetching.address import web_url
from extraction.fetching.client import MAX_REDIRECTS, REDIRECTS
from extraction.fetching.fetcher import Fetcher, checked
from extraction.fetching.reading import read_page
from extraction.history.personal import is_personal
from extraction.messages import GidError, say
from extraction.pages.page import Page
from webapp.pages.fetching import fetcher_for
from webapp.scout.digests import Digest, digests_of
from webapp.scout.jobs import report
from webapp.scout.models import CachedPage, Errand, key_of

AT_ONCE = 20
SECONDS_A_PAGE = 90  # one slow site must not hold up the others


def read(errand: Errand, urls: Sequence[str], *, are_hits: bool) -> Iterator[Digest | None]:
    """In the order given. None for a dead link, and for a page with no words."""
    for start in range(0, len(urls), AT_ONCE):
        report(errand, say("Reading pages: %(done)s of %(total)s…", done=start, total=len(urls)))
        some = {url: key_of(url) for url in urls[start : start + AT_ONCE]}
        cached = CachedPage.objects.filter(key__in=some.values())
        digests = {it.key: Digest.unpacked(it.packed_digest) for it in cached}
        missing = [url for url, key in some.items() if key not in digests]
        opened = _open_all(fetcher_for(None), missing, are_hits) if missing else []
        pages = {some[url]: page for url, page in zip(missing, opened, strict=True) if page}
        fresh = {key: it for key, it in zip(pages, digests_of(list(pages.values())), strict=True) if it.keywords}
        CachedPage.objects.bulk_create(
            [
                CachedPage(key=key, fetched_by=errand.scout, is_hit=are_hits, packed_digest=it.packed())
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
        except (GidError, TimeoutError):
            return None

    async with fetcher:
        return await asyncio.gather(*map(page_or_none, urls))


async def _open(fetcher: Fetcher, url: str, is_hit: bool) -> Page | None:
    """Every hop of a history's address is judged: a harmless short link may lead on to "unsubscribe"."""
    for hop in range(MAX_REDIRECTS + 1):
        if not is_hit and is_personal(url):
            break
        response = await fetcher.request(url, follow_redirects=False)
        if response.status not in REDIRECTS or "Location" not in response.headers:
            page, is_html = read_page(response)
            # Like a saved file, it is mended as a browser would: no browser has vouched for the quick parse.
            return checked(replace(page, via="file"), redirected=hop > 0) if is_html else None
        url = str(web_url(response.headers["Location"], web_url(url)))
    return None
