"""The links of a page that are safe and worth following."""

import re
from typing import NamedTuple

from extraction.pages.page import Page, site_of
from extraction.pages.text import tidy, visible_text
from extraction.pages.tree import Element

NOT_A_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|css|js|pdf|docx?|xlsx?|pptx?|zip|rar|7z|gz|exe|apk|mp[34]|avi|webm)(?:[?#]|$)",
    re.IGNORECASE,
)
# With the user's cookies, a plain GET of such a link can change their account.
ACTS = re.compile(
    r"[/?&=](?:(?:log|sign)[-_]?(?:out|off|in|up)|unsubscribe|delete|remove|cart|basket|add[-_]?(?:to|2)[-_]?\w+)"
    r"(?:[/?&=.#]|$)",
    re.IGNORECASE,
)
NOTE_TAGS = frozenset({"span", "small", "i", "em"})
LONGEST_NOTE = 80


class Link(NamedTuple):
    text: str
    url: str
    note: str = ""  # what stands beside it, such as a town's region


def site_links(page: Page) -> list[Link]:
    """Those that stay on the page's site, in the page's order."""
    links = []
    for anchor in page.root.iter("a"):
        href = anchor.get("href")
        url = page.absolute(href) if href and "nofollow" not in anchor.get("rel", "") else ""
        if url.startswith("http") and site_of(url) == page.site and is_plain_page(url):
            links.append(Link(visible_text(anchor) or anchor.get("title", ""), url, _note(anchor)))
    return links


def is_plain_page(url: str) -> bool:
    rest = url.partition("://")[2].partition("/")[2]
    return not (NOT_A_PAGE.search(rest) or ACTS.search(f"/{rest}"))


def _note(anchor: Element) -> str:
    following = anchor.getnext()
    beside = visible_text(following) if following is not None and following.tag in NOTE_TAGS else ""
    note = tidy(f"{anchor.tail or ''} {beside}").strip(", ")
    return note if len(note) <= LONGEST_NOTE else ""
