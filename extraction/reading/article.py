"""A page without its menus and adverts. It is plain data, to be stored once and given to every later stage."""

from datetime import datetime
from typing import Self

from msgspec import Struct

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


class Link(Struct, frozen=True):
    text: str
    url: str


class Block(Struct, frozen=True, omit_defaults=True):
    """A paragraph, heading, list item or table row."""

    text: str
    tag: str = "p"
    emphasis: tuple[str, ...] = ()  # the parts in bold, italics or large type
    links: tuple[Link, ...] = ()


class Article(Struct, frozen=True, omit_defaults=True):
    title: str = ""
    blocks: tuple[Block, ...] = ()
    description: str = ""  # what the page's metadata says of it
    image: str | None = None
    published: datetime | None = None
    margins: str = ""  # neither content nor the site's frame: bylines, captions, tags, contacts

    @classmethod
    def from_text(cls, text: str, title: str = "") -> Self:
        """Plain text, a paragraph a line."""
        return cls(title, tuple(Block(" ".join(line.split())) for line in text.splitlines() if line.strip()))

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks)
