"""The style sheets, images and fonts that make a stored page look as it does on its site."""

import asyncio
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import urldefrag, urljoin

from extraction.fetching.address import web_url
from extraction.fetching.client import Client, Request
from extraction.fetching.errors import FetchError
from extraction.pages.page import Asset, Page
from extraction.specs.paths import attribute_text

MAX_ASSETS = 400
MAX_ASSET_BYTES = 5 * 2**20
MAX_TOTAL_BYTES = 30 * 2**20
SECONDS = 12
AT_ONCE = 6  # as a browser would
KEPT_TYPES = ("text/css", "image/", "font/", "application/font", "application/x-font", "application/octet-stream")

_CSS_LINK = re.compile(r"""(?:url\(\s*|@import\s*(?=["']))(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'()]+))""", re.IGNORECASE)
_OLD_FONT = re.compile(r"\.eot\b")


async def fetch_assets(client: Client, page: Page) -> dict[str, Asset]:
    """Whatever arrives in time and within the limits. A page that lacks a picture can still be marked."""
    collector = _Collector(client)
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS):
            await collector.collect(_page_links(page))
    return collector.assets


class _Collector:
    def __init__(self, client: Client) -> None:
        self.assets: dict[str, Asset] = {}
        self._client = client
        self._asked: set[str] = set()
        self._bytes = 0
        self._slots = asyncio.Semaphore(AT_ONCE)

    async def collect(self, links: Iterable[str], share: int = MAX_ASSETS // 2) -> None:
        """No one page or sheet may use up the whole allowance."""
        new = [link for link in dict.fromkeys(links) if link.startswith("http") and link not in self._asked]
        new = new[: min(share, MAX_ASSETS - len(self._asked))]
        self._asked.update(new)
        await asyncio.gather(*map(self._fetch, new))

    async def _fetch(self, url: str) -> None:
        try:
            async with self._slots:
                request = Request(web_url(url), robots=False, paced=False, retried=False, max_bytes=MAX_ASSET_BYTES)
                response = await self._client.follow(request)
        except FetchError:
            return
        size = len(response.body)
        if response.status != 200 or not response.mime.startswith(KEPT_TYPES) or self._bytes + size > MAX_TOTAL_BYTES:
            return
        self._bytes += size
        self.assets[url] = Asset(response.mime, response.body)
        if response.mime == "text/css":
            await self.collect(_css_links(response.body.decode(errors="replace"), response.url), MAX_ASSETS // 4)


def _page_links(page: Page) -> Iterator[str]:
    for link in page.root.iter("link"):
        if "stylesheet" in link.get("rel", "").lower():
            yield page.absolute(link.get("href", ""))
    base = page.absolute("")
    for style in page.root.iter("style"):
        yield from _css_links(style.text or "", base)
    for element in page.root.iter("*"):
        if element.tag == "img":
            yield attribute_text(element, "src", page)
            yield page.absolute(element.get("src", "")) if element.get("src") else ""
        yield from _css_links(element.get("style", ""), base)


def _css_links(css: str, base: str) -> Iterator[str]:
    for found in _CSS_LINK.finditer(css):
        link = "".join(filter(None, found.groups())).strip()
        if link and not link.startswith(("data:", "#")) and not _OLD_FONT.search(link):
            with suppress(ValueError):
                yield urldefrag(urljoin(base, link)).url
