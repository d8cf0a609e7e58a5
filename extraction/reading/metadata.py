"""What a page says of itself in meta tags and JSON-LD."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import msgspec

from extraction.pages.page import Page
from extraction.pages.text import tidy, visible_text

DESCRIPTION_NAMES = ("description", "og:description", "twitter:description")
IMAGE_NAMES = ("og:image", "og:image:url", "twitter:image", "image")
DATE_NAMES = ("article:published_time", "datepublished", "pubdate", "dc.date.issued", "dc.date", "date")
DECLARED_TEXT_KEYS = ("headline", "name", "description", "articleBody", "text")
LAST_PART_OF_TITLE = re.compile(r"(.+) [|—–·-] (.+)")


@dataclass(frozen=True)
class Metadata:
    title: str
    description: str
    declared_text: str  # all that it gives search engines to read
    image: str | None
    published: datetime | None
    is_article: bool
    is_product: bool


def metadata_of(page: Page) -> Metadata:
    tags = {
        (tag.get("property") or tag.get("name") or tag.get("itemprop") or "").lower(): tidy(tag.get("content", ""))
        for tag in reversed(page.root.findall(".//meta[@content]"))
    }
    things = list(_things(page))
    kinds = " ".join([tags.get("og:type", ""), *(str(thing.get("@type", "")) for thing in things)]).lower()
    descriptions = [tags[name] for name in DESCRIPTION_NAMES if tags.get(name)]
    declared = [text for thing in things for key in DECLARED_TEXT_KEYS if isinstance(text := thing.get(key), str)]
    images = (page.absolute(tags[name]) for name in IMAGE_NAMES if tags.get(name))
    dates = [*map(tags.get, DATE_NAMES), *(thing.get("datePublished") for thing in things), *_headline_times(page)]
    return Metadata(
        title=_title(page, tags.get("og:title", ""), tags.get("og:site_name", "")),
        description=next(iter(descriptions), ""),
        declared_text=" ".join(descriptions + declared),
        image=next((url for url in images if url.startswith(("http://", "https://"))), None),
        published=next(filter(None, map(_moment, dates)), None),
        is_article="article" in kinds or "blogposting" in kinds,
        is_product="product" in kinds,
    )


def _title(page: Page, shared_title: str, site_name: str) -> str:
    """A headline that the title repeats is the title without the site's name."""
    titles = f"{shared_title} {page.title}".lower()
    headlines = [text for text in map(visible_text, page.root.iter("h1")) if text and text.lower() in titles]
    headline, title = max(headlines, key=len, default=""), shared_title or page.title
    return headline if len(headline) * 3 >= len(title) else _without_site_name(title, page, site_name)


def _without_site_name(title: str, page: Page, site_name: str) -> str:
    """The site's name is the one that it declares, or the text of a link to its front page."""
    names = {it.lower() for it in (site_name, *map(visible_text, page.root.iterfind(".//a[@href='/']")))}
    parts = LAST_PART_OF_TITLE.fullmatch(title)
    return parts[1] if parts and parts[2].lower() in names else title


def _things(page: Page) -> Iterator[dict[str, Any]]:
    for script in page.root.iterfind(".//script[@type='application/ld+json']"):
        try:
            pending = [msgspec.json.decode(script.text or "")]
        except (msgspec.DecodeError, RecursionError):
            continue
        for found in pending:
            if isinstance(found, list):
                pending.extend(found)
            elif isinstance(found, dict):
                pending.append(found.get("@graph"))
                yield found


def _headline_times(page: Page) -> list[str | None]:
    """A `time` dates the page if it is said to, or is alone in the one article. Others date teasers and comments."""
    said = page.root.findall(".//time[@itemprop='datePublished']")
    inside = page.root.findall(".//article//time")
    is_alone = len(inside) == len(page.root.findall(".//article")) == 1
    return [time.get("datetime") for time in said + (inside if is_alone else [])]


def _moment(written: object) -> datetime | None:
    try:
        moment = datetime.fromisoformat(str(written))
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
