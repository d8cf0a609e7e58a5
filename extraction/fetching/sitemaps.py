"""The addresses that a site lists in its sitemaps."""

import re
import zlib
from collections.abc import AsyncIterator, Collection
from urllib.parse import urljoin

from lxml import etree
from protego import Protego

from extraction.fetching.client import MAX_BYTES
from extraction.fetching.errors import FetchError
from extraction.fetching.fetcher import Fetcher

MAX_FILES = 25
MAX_URLS = 50_000  # in one file, by the protocol
GZIP_MAGIC = b"\x1f\x8b"


async def sitemap_urls(fetcher: Fetcher, url: str, hints: Collection[str] = ()) -> AsyncIterator[list[str]]:
    """A list for each file, fetched when it is asked for. Files with one of the `hints` in their name come first."""
    robots = await _body(fetcher, urljoin(url, "/robots.txt"), robots=False)
    pending = list(Protego.parse(robots.decode("utf-8-sig", "replace")).sitemaps) or [urljoin(url, "/sitemap.xml")]
    read: set[str] = set()
    while pending and len(read) < MAX_FILES:
        address = max(pending, key=lambda name: any(hint in name.rpartition("/")[2] for hint in hints))
        read.add(address)
        pages, sitemaps = read_sitemap(await _body(fetcher, address))
        pending = [other for other in pending + sitemaps if other not in read]
        if pages:
            yield pages


def read_sitemap(body: bytes) -> tuple[list[str], list[str]]:
    """The pages and the further sitemaps in a file: XML or a plain list, packed or not."""
    try:
        if body.startswith(GZIP_MAGIC):
            body = zlib.decompressobj(wbits=zlib.MAX_WBITS + 16).decompress(body, MAX_BYTES)
        if body.lstrip().startswith(b"http"):
            return re.findall(r"https?://\S+", body.decode(errors="replace"))[:MAX_URLS], []
        root = etree.fromstring(body.lstrip(), etree.XMLParser(resolve_entities=False, recover=True))
    except (zlib.error, etree.XMLSyntaxError):
        return [], []
    pages, sitemaps = (
        [] if root is None else [loc.text.strip() for loc in root.iterfind(f"{{*}}{tag}/{{*}}loc") if loc.text]
        for tag in ("url", "sitemap")
    )
    return pages[:MAX_URLS], sitemaps[:MAX_URLS]


async def _body(fetcher: Fetcher, url: str, *, robots: bool = True) -> bytes:
    """Many sites have no sitemap, so a failure only means that there is nothing to read."""
    try:
        response = await fetcher.request(url, robots=robots)
    except FetchError:
        return b""
    return response.body if response.status == 200 else b""
