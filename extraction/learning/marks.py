"""What the user said about a page."""

from dataclasses import dataclass

from msgspec import Struct

from extraction.pages.page import Page


class Mark(Struct, frozen=True, omit_defaults=True):
    node: int  # a place in `Page.nodes`
    attribute: str = ""  # the value is this attribute, not the text
    text: str = ""  # the value is only this part of the text


class Marking(Struct, frozen=True, omit_defaults=True):
    """One field on one page. With nothing in it, it says that the page has no such value."""

    picked: tuple[Mark, ...] = ()
    excluded: tuple[int, ...] = ()  # nodes that the field took by mistake
    texts: tuple[str, ...] = ()  # in place of picks: all the page's values, wherever they stand in it


@dataclass
class Example:
    page: Page
    markings: dict[str, Marking]  # by field name; of a field that is not here, nothing is known
