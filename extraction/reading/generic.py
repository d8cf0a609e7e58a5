"""A page's main text as trafilatura sees it."""

import warnings
from functools import lru_cache
from html import escape
from itertools import accumulate

from extraction.reading.layout import LAYOUTS_KEPT, Box, Layout, Line, tokens

TELLING_ATTRIBUTES = ("class", "id", "role", "itemprop")


@lru_cache(LAYOUTS_KEPT)
def generic_words(layout: Layout) -> list[str]:
    """Its slow fallbacks add nothing to our own model."""
    with warnings.catch_warnings(action="ignore"):  # its downloader, which is not used, misses a SOCKS library
        import trafilatura

    return tokens(trafilatura.extract(_outline(layout), include_comments=False, fast=True, favor_precision=True) or "")


def _outline(layout: Layout) -> str:
    """The lines that are not links, in their boxes. Trafilatura does as well on this, in a third of the time."""
    texts = [_set_apart(line) if line.linked <= 0.9 else "" for line in layout.lines]
    before = [0, *accumulate(map(len, texts))]
    for box in reversed(layout.boxes):
        if before[box.end] > before[box.start]:
            texts[box.start] = _start_tag(box) + texts[box.start]
            texts[box.end - 1] += f"</{box.element.tag!s}>"
    return f"<html>{''.join(texts)}</html>"


def _set_apart(line: Line) -> str:
    tag = "p" if line.box.end - line.box.start > 1 else "td" if line.box.element.tag == "tr" else ""
    return f"<{tag}>{escape(line.text)}</{tag}>" if tag else escape(line.text)


def _start_tag(box: Box) -> str:
    said = (f' {name}="{escape(value)}"' for name in TELLING_ATTRIBUTES if (value := box.element.get(name)))
    return f"<{box.element.tag!s}{''.join(said)}>"
