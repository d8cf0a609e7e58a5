"""Menus and footers that a site repeats byte for byte are not parsed again on every page.

A block is cut only if the spec never mentions anything in it and reads the same without it. The place of each cut
is a part of the page's shape, so the browser, which sees whole pages, checks this along with the rest.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html import unescape

import msgspec

from extraction.pages.page import Page
from extraction.pages.text import tidy
from extraction.running.reading import read_visit
from extraction.specs.format import Field, Path, Spec
from extraction.specs.syntax import LITERAL

CUT = "gid-cut"  # the empty element left in a block's stead
SMALLEST_BLOCK = 1000  # characters
MAX_BLOCKS = 20
LARGEST_PAGE = 2_000_000
HEAD_CHARACTERS = 80

_TAG = re.compile(r"<(/?)(nav|header|footer|aside|section|div|ul|svg)(?=[\s>])[^<>]*>", re.IGNORECASE)
# What a page's shape, its title or the check for a sign-in page rests on.
_NEEDED = re.compile(r"<(?:script|i?frame|template|meta|base|title|h1)\b|password", re.IGNORECASE)
# Paths that count or walk through the whole document would notice any cut.
_GLOBAL = re.compile(r"following::|preceding::|\)\s*\[\s*(?:\d\d|[2-9]|last|position)|count\(")


@dataclass
class _Site:
    blocks: list[str] = field(default_factory=list)
    previous: str = ""
    misses: int = 0


class Trimmer:
    def __init__(self, spec: Spec) -> None:
        paths = [path for it in spec.fields for path in it.paths] + ([spec.item.link] if spec.item else [])
        xpaths = [part.xpath for part in (*paths, spec.rows, spec.paging) if part]
        self._is_possible = not any(map(_GLOBAL.search, xpaths)) and not any(it.is_article for it in spec.fields)
        self._words = {_plain(text[1:-1]) for xpath in xpaths for text in LITERAL.findall(xpath)} - {""}
        self._probe = _every_path(spec)
        self._sites: dict[str, _Site] = {}

    def trimmed(self, page: Page) -> Page:
        """The page itself if there is nothing to cut."""
        if not self._is_possible or len(page.markup) > LARGEST_PAGE:
            return page
        site = self._sites.setdefault(page.site, _Site())
        markup = _cut(page.markup, site.blocks)
        if len(markup) == len(page.markup):
            site.misses += 1
            if site.previous and site.misses.bit_count() == 1:  # ever more rarely on a site where it does not pay
                site.blocks = self._harmless_blocks(page, site.previous)
                markup = _cut(page.markup, site.blocks)
            site.previous = page.markup
        return page if len(markup) == len(page.markup) else Page(markup, page.url, page.via, page.fetched_at)

    def _harmless_blocks(self, page: Page, other: str) -> list[str]:
        blocks: list[str] = []
        whole = self._reading(page)
        for start, end in _largest_first(self._shared_spans(page.markup, other)):
            block = page.markup[start:end]
            if self._reading(replace(page, markup=_cut(page.markup, [*blocks, block]))) == whole:
                blocks.append(block)
        return blocks

    def _shared_spans(self, markup: str, other: str) -> Iterator[tuple[int, int]]:
        """The outermost elements whose content is also in the other page and is nothing to the spec."""
        taken_to = 0
        for start, end in sorted(_contents(markup)):
            if start >= taken_to and _place(block := markup[start:end], other) >= 0 and not _NEEDED.search(block):
                text = _plain(unescape(block))
                if not any(word in text for word in self._words):
                    taken_to = end
                    yield start, end

    def _reading(self, page: Page) -> object:
        visit = read_visit(self._probe, page.url, [page])
        return visit.texts, visit.next_url


def _every_path(spec: Spec) -> Spec:
    """A spec that shows all that each path finds, the spare layouts and the later matches too."""
    paths: list[tuple[Field, Path]] = [(it, path) for it in spec.fields for path in it.paths]
    fields = [Field(str(number), (path,), it.in_row, many=True) for number, (it, path) in enumerate(paths)]
    return msgspec.structs.replace(spec, fields=tuple(fields))


def _contents(markup: str) -> Iterator[tuple[int, int]]:
    opened: list[tuple[str, int]] = []
    for tag in _TAG.finditer(markup):
        if not tag[1]:
            opened.append((tag[2], tag.end()))
        elif opened and opened[-1][0] == tag[2]:
            start = opened.pop()[1]
            if tag.start() - start >= SMALLEST_BLOCK:
                yield start, tag.start()
        else:
            opened.clear()  # broken nesting: nothing that is open can be cut safely


def _largest_first(spans: Iterator[tuple[int, int]]) -> list[tuple[int, int]]:
    return sorted(spans, key=lambda span: span[0] - span[1])[:MAX_BLOCKS]


def _cut(markup: str, blocks: list[str]) -> str:
    for block in blocks:
        if (start := _place(block, markup)) >= 0:
            markup = f"{markup[:start]}<{CUT}></{CUT}>{markup[start + len(block) :]}"
    return markup


def _place(block: str, markup: str) -> int:
    """As `find`, but spared its study of a long block in the usual case."""
    start = markup.find(block[:HEAD_CHARACTERS])
    return start if start < 0 or markup.startswith(block, start) else markup.find(block, start)


def _plain(text: str) -> str:
    return tidy(text).casefold()
