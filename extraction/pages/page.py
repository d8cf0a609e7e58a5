"""What every stage takes: one document, with where and when it came from."""

from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from html import escape
from typing import Literal, Self
from urllib.parse import urljoin, urlsplit

from extraction.pages.text import NEVER_SHOWN, visible_text
from extraction.pages.tree import Element, mended, parse

Via = Literal["file", "http", "browser"]


@dataclass(frozen=True)
class Asset:
    """A style sheet, image or font that the page needs to look as it does on its site."""

    mime: str
    body: bytes


@dataclass(eq=False)
class Page:
    markup: str
    url: str = ""
    via: Via = "file"
    fetched_at: datetime = field(default_factory=lambda: datetime.now().astimezone())  # its day is «сегодня»
    assets: dict[str, Asset] = field(default_factory=dict)  # by absolute address

    @classmethod
    def from_text(cls, text: str, url: str = "") -> Self:
        """Plain text, a paragraph a line."""
        return cls("".join(f"<p>{escape(line)}</p>" for line in text.splitlines() if line.strip()), url)

    @cached_property
    def root(self) -> Element:
        # A browser's snapshot is already mended, and plain HTTP is trusted only where the browser agreed with it.
        return parse(mended(self.markup) if self.via == "file" else self.markup)

    @cached_property
    def nodes(self) -> list[Element]:
        """Every element in document order. An element's place here is its node id in the annotator."""
        return list(self.root.iter("*"))

    @cached_property
    def node_ids(self) -> dict[Element, int]:
        return {element: number for number, element in enumerate(self.nodes)}

    @cached_property
    def without_scripts(self) -> dict[Element, Element]:
        """Each element's twin in a copy of the tree where scripts, styles and the like hold no text."""
        twins = list(deepcopy(self.root).iter("*"))
        for unseen in twins[0].iter(*(NEVER_SHOWN - {"head", "title"})):
            unseen.text = None
            for inner in unseen.iterdescendants():
                inner.text = inner.tail = None
        return dict(zip(self.nodes, twins, strict=True))

    @cached_property
    def title(self) -> str:
        found = next(self.root.iter("title", "h1"), None)
        return "" if found is None else visible_text(found)

    @cached_property
    def site(self) -> str:
        return site_of(self.url)

    @cached_property
    def _base(self) -> str:
        base = self.root.find("head/base[@href]")
        return self.url if base is None else _joined(self.url, base.get("href", ""))

    def absolute(self, link: str) -> str:
        return _joined(self._base, link)


def site_of(url: str) -> str:
    """The host with its port and without `www.`; empty for a page with no address."""
    try:
        return urlsplit(url).netloc.rpartition("@")[2].lower().removeprefix("www.")
    except ValueError:
        return ""


def _joined(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip())
    except ValueError:  # such as an unclosed IPv6 bracket
        return ""
