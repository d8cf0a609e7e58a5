"""Whether to go on to the next page. These functions fetch nothing, so any queue of pages can use them."""

from hashlib import blake2b
from urllib.parse import urldefrag

import msgspec

from extraction.fetching.plan import Stop
from extraction.running.visit import Visit
from extraction.specs.format import Spec

REMEMBERED_PAGES = 1000
REMEMBERED_ROWS = 500


class Trail(msgspec.Struct, frozen=True, omit_defaults=True):
    """The way along one list so far, as short digests. It is JSON, and can be stored with a pending page."""

    pages: int = 0
    urls: tuple[str, ...] = ()
    contents: tuple[str, ...] = ()  # of each whole page
    rows: tuple[str, ...] = ()  # of the latest rows


class Advance(msgspec.Struct, frozen=True):
    trail: Trail  # to go with the next page
    is_repeat: bool = False  # the page brought nothing new, so its rows are to be dropped
    next_url: str | None = None
    stop: Stop | None = None


def advance(spec: Spec, trail: Trail, visit: Visit) -> Advance:
    """`trail` is the one that led to this visit: `Trail()` for the first page of a list."""
    if spec.paging is None or spec.paging.by != "link" or visit.page is None:
        return Advance(trail, stop=visit.stop)
    rows = _row_digests(spec, visit)
    content = _digest(sorted(rows))
    if not rows or content in trail.contents or set(trail.rows).issuperset(rows):
        return Advance(trail, is_repeat=True, stop=Stop.NO_NEW_ROWS)
    urls = dict.fromkeys(map(_url_digest, (visit.url, visit.page.url)))
    trail = Trail(
        trail.pages + 1,
        (*trail.urls, *urls)[-REMEMBERED_PAGES:],
        (*trail.contents, content)[-REMEMBERED_PAGES:],
        (*trail.rows, *rows)[-REMEMBERED_ROWS:],
    )
    if visit.next_url is None:
        return Advance(trail, stop=Stop.LAST_PAGE)
    if _url_digest(visit.next_url) in trail.urls:
        return Advance(trail, stop=Stop.REPEATED_URL)
    if trail.pages >= spec.paging.max_pages:
        return Advance(trail, stop=Stop.CAP)
    return Advance(trail, next_url=visit.next_url)


def _row_digests(spec: Spec, visit: Visit) -> list[str]:
    """A field of the page, such as "Page 7", does not make a row new."""
    own = [field.name for field in spec.fields if field.in_row or spec.rows is None]
    links = zip(visit.rows, visit.item_urls, strict=True)
    return [_digest([link, *(row[name].texts for name in own)]) for row, link in links]


def _url_digest(url: str) -> str:
    address, fragment = urldefrag(url)
    return _digest(url if fragment.startswith(("/", "!")) else address)  # such a fragment is a route


def _digest(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=6).hexdigest()
