"""The articles that an RSS or Atom file, or a front page, points to."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import urldefrag

from lxml import etree

from extraction.classes.links import is_plain_page, site_links
from extraction.domain.layout import Layout
from extraction.pages.page import Page
from extraction.pages.text import tidy
from extraction.pages.tree import Element
from extraction.specs.paths import attribute_text

FEED_TYPES = ("application/rss+xml", "application/atom+xml")
DATE_TAGS = ("pubDate", "published", "date", "updated")
LEAST_HEADLINE_WORDS = 4  # the names of sections and people are shorter


class Headline(NamedTuple):
    url: str
    title: str
    published: datetime | None = None
    picture: str = ""


def in_feed(body: bytes, url: str) -> list[Headline] | None:
    """The newest first. None if this is no feed."""
    try:
        root = etree.fromstring(body.lstrip(), etree.XMLParser(resolve_entities=False, recover=True))
    except etree.XMLSyntaxError:
        return None
    if root is None or str(root.tag).rpartition("}")[2] not in ("rss", "feed", "RDF"):
        return None
    found = _distinct(_headline(entry, Page("<p>", url)) for entry in root.iter("{*}item", "{*}entry"))
    return sorted(found, key=lambda it: it.published or datetime.min.replace(tzinfo=UTC), reverse=True)


def on_page(page: Page) -> list[Headline]:
    """Links within the site that read as headlines, apart from menus and side columns."""
    layout, own = Layout(page), {link.url for link in site_links(page)}
    links = ((page.absolute(it.get("href", "")), it) for it in page.root.iter("a") if it in layout.spans)
    return _distinct(
        Headline(url, title, picture=_teaser_picture(link, page))
        for url, link in links
        if url in own and urldefrag(url).url != page.url and not layout.is_aside(link)
        if len((title := layout[layout.spans[link]]).split()) >= LEAST_HEADLINE_WORDS
    )


def announced_feed(page: Page) -> str | None:
    links = (it for it in page.root.iter("link") if it.get("type", "").lower() in FEED_TYPES and it.get("href"))
    return next((page.absolute(link.get("href", "")) for link in links), None)


def _distinct(headlines: Iterable[Headline]) -> list[Headline]:
    by_url: dict[str, Headline] = {}
    for headline in headlines:
        url = headline.url.partition("#")[0]
        if url.startswith(("http://", "https://")) and is_plain_page(url):
            by_url.setdefault(url, headline._replace(url=url, title=headline.title[:300]))
    return list(by_url.values())


def _headline(entry: Element, base: Page) -> Headline:
    links = [it.get("href") or it.text for it in entry.iterfind("{*}link") if it.get("rel", "alternate") == "alternate"]
    permalinks = [it.text for it in entry.iterfind("guid") if it.get("isPermaLink") != "false"]
    link = next(filter(None, links + permalinks), None)
    media = entry.iter("{*}enclosure", "{*}content", "{*}thumbnail")
    picture = next((it.get("url") for it in media if it.get("url") and "image" in it.get("type", "image")), None)
    return Headline(
        base.absolute(link) if link else "",
        tidy(entry.findtext("{*}title") or ""),
        next(filter(None, (_moment(entry.findtext(f"{{*}}{tag}") or "") for tag in DATE_TAGS)), None),
        base.absolute(picture) if picture else "",
    )


def _moment(written: str) -> datetime | None:
    for read in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            moment = read(written.strip())
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    return None


def _teaser_picture(link: Element, page: Page) -> str:
    """The nearest picture, within as much of the page as holds no other headline."""
    for teaser in (link, *link.iterancestors()):
        others = (it for it in teaser.iter("a") if it.get("href") != link.get("href"))
        if any(len("".join(it.itertext()).split()) >= LEAST_HEADLINE_WORDS for it in others):
            break
        if (image := teaser.find(".//img")) is not None:
            return attribute_text(image, "src", page)
    return ""
