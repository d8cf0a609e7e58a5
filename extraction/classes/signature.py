"""A page's template as a few numbers, and the one measure of how alike two templates are.

A feature is a kind of element under a kind of parent. Features form a set, so the length of a list does not count,
and they leave out the header, menus and footer, which a site's lists, items and articles all share.

Signatures are stored in specs and in the database: a change to any of this makes old ones stop matching.
"""

import heapq
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from zlib import crc32

from extraction.pages.page import Page
from extraction.pages.tree import Element

Signature = tuple[int, ...]

SIZE = 128
SAME_CLASS = 0.35

NO_STRUCTURE = frozenset({
    "script", "style", "template", "noscript", "iframe", "object", "svg", "link", "meta", "option", "br", "wbr",
})  # fmt: skip
# What an author puts into a text varies from page to page of one template.
PHRASING = frozenset({"b", "i", "em", "strong", "code", "sup", "sub", "u", "s", "tt", "abbr", "kbd", "small"})
FRAME_TAGS = frozenset({"header", "footer", "nav", "aside"})
FRAME_WORDS = re.compile("header|footer|nav|menu|sidebar|modal|popup|cookie|consent|masthead", re.IGNORECASE)
CONTENT_TAGS = ("div", "p", "td", "dd", "article", "section", "h2", "h3", "img")
LARGEST_FRAME = 0.6  # of the page's content; a larger one is a wrapper such as "with-sidebar"
# Old pages have no class names, and these tell their tables apart instead.
LAYOUT_ATTRIBUTES = ("align", "valign", "bgcolor", "border", "cellpadding", "cellspacing", "face", "size")
NAMELESS_STEPS = 3


def signature(page: Page) -> Signature:
    """The smallest hashes of the page's features: a fair sample of them, and the same sample on every page."""
    return tuple(heapq.nsmallest(SIZE, {crc32(feature.encode()) for feature in set(_features(page.root))}))


def similarity(a: Sequence[int], b: Sequence[int]) -> float:
    """The share of features that two pages have in common, from 0 to 1."""
    sample = sorted({*a, *b})[:SIZE]
    return len(set(a).intersection(b, sample)) / len(sample) if sample else 1.0


def same_class(a: Sequence[int], b: Sequence[int]) -> bool:
    return similarity(a, b) >= SAME_CLASS


def _features(root: Element) -> Iterator[str]:
    holds_content = {above for mark in root.iter("h1", "main") for above in (mark, *mark.iterancestors())}
    largest_frame = LARGEST_FRAME * _size(root)
    pending: list[tuple[Element, tuple[str, ...]]] = [(body, ("body",)) for body in root.iterchildren("body")]
    while pending:
        parent, place = pending.pop()
        for element in parent.iterchildren("*"):
            tag = str(element.tag)
            name, is_frame = _named(tag, element.get("class", ""), element.get("id", ""))
            if tag in NO_STRUCTURE or (is_frame and element not in holds_content and _size(element) < largest_frame):
                continue
            if name:
                step = f"{tag}.{name}"
                inside: tuple[str, ...] = (step,)
            elif tag in PHRASING:
                pending.append((element, place))
                continue
            else:
                step = " ".join([tag, *(key for key in LAYOUT_ATTRIBUTES if element.get(key))])
                # With no name of its own, it is known by the nearest named ancestor and the last steps from there.
                inside = (place[0], *(*place[1:], step)[-NAMELESS_STEPS:])
            yield ">".join((*place, step))
            pending.append((element, inside))


@lru_cache(maxsize=20_000)
def _named(tag: str, classes: str, id: str) -> tuple[str, bool]:
    """Its name, and whether it looks like part of the site's frame.

    The first class says what an element is and later ones its state. Words with digits are ids or build hashes.
    """
    given = next(iter(classes.split()), id if tag == "div" else "")
    name = "-".join(word for word in re.split("[-_]+", given) if word.isalpha())
    return name, tag in FRAME_TAGS or bool(FRAME_WORDS.search(f"{classes} {id}"))


def _size(element: Element) -> int:
    """Links and lists do not count, or a menu of a thousand links would pass for the page's content."""
    return sum(1 for _ in element.iter(*CONTENT_TAGS))
