"""A page as the lines that a reader sees, with the way back from any stretch of them to its element."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from lxml import etree

from extraction.domain.vocabulary import ASIDE_CLASSES
from extraction.language.folding import folded
from extraction.language.words import Language, language_of, words
from extraction.learning.marks import Mark
from extraction.pages.appearance import is_undisplayed
from extraction.pages.page import Page
from extraction.pages.text import BLOCKS, NEVER_SHOWN, tidy
from extraction.pages.tree import HIDDEN, Element

NEAR_TITLE = 200  # characters

_MOST_HEADINGS = 10
_LEAST_PANEL = 8  # elements
_NEVER_CONTENT = NEVER_SHOWN | {"nav", "select", "textarea", "svg", "dialog"}
_ASIDE_TAGS = frozenset({"aside", "footer", "button"})
_OWN_COLUMN = frozenset({"infobox", "offer", "buy"})  # at the side, but about the page's own item
_ASIDE_ROLES = frozenset({"navigation", "menu", "dialog", "contentinfo", "banner"})
_CLASS_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_DIGITS = re.compile(r"\d+")


class Span(NamedTuple):
    start: int
    end: int


class Layout:
    """`text` has a line for each block. Hidden elements are left out, and blocks of the interface are told apart."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.spans: dict[Element, Span] = {}  # of every element that shows text
        self.pieces: list[Span] = []  # text nodes
        self._owners: list[Element] = []
        self.text = self._read(page.root)
        self._starts = [piece.start for piece in self.pieces]
        self.heading = self._heading()
        self._aside: dict[Element, bool] = {}
        if self.heading is not None:  # wrappers such as `has-sidebar` hold the content too
            self._aside = dict.fromkeys(self.heading.iterancestors(), False)

    @cached_property
    def language(self) -> Language:
        return language_of(self.text)

    @cached_property
    def lines(self) -> list[Span]:
        return list(self.lines_in(Span(0, len(self.text))))

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end].replace("\n", " ")

    def lines_in(self, span: Span) -> Iterator[Span]:
        start = span.start
        while start < span.end:
            end = self.text.find("\n", start, span.end)
            end = span.end if end < 0 else end
            yield Span(start, end)
            start = end + 1

    def pieces_in(self, span: Span) -> list[Span]:
        return self.pieces[
            max(bisect_right(self._starts, span.start) - 1, 0) : bisect_right(self._starts, span.end - 1)
        ]

    def trimmed(self, start: int, end: int, characters: str = "") -> Span:
        characters += " \n"
        while start < end and self.text[start] in characters:
            start += 1
        while start < end and self.text[end - 1] in characters:
            end -= 1
        return Span(start, end)

    def around(self, span: Span) -> Element:
        """The smallest element that holds the whole span."""
        owner = self._owners[bisect_right(self._starts, span.start) - 1]
        if self.spans[owner].end >= span.end:
            return owner
        return next(it for it in owner.iterancestors() if self.spans[it].end >= span.end)

    def mark(self, span: Span) -> Mark:
        element = self.around(span)
        return Mark(self.page.node_ids[element], text="" if self.spans[element] == span else self[span])

    def is_heading(self, spans: tuple[Span, ...]) -> bool:
        return self.heading is not None and spans == (self.spans[self.heading],)

    def is_aside(self, element: Element) -> bool:
        """Inside a menu, a footer, readers' comments, related items or the like."""
        unknown = []
        node: Element | None = element
        while node is not None and node not in self._aside:
            unknown.append(node)
            node = node.getparent()
        aside = node is not None and self._aside[node]
        for node in reversed(unknown):
            aside = self._aside[node] = aside or self._opens_aside(node)
        return aside

    def _heading(self) -> Element | None:
        """The first `h1` may be a logo, so the one that the page's `title` repeats is better."""
        title = folded(self.page.title)
        first = [it for it in self.page.root.iter("h1") if it in self.spans]
        shared = {it: set(words(self[self.spans[it]])) & set(words(title)) for it in first[:_MOST_HEADINGS]}
        if any(shared.values()):
            return max(shared, key=lambda it: len(shared[it]))
        others = (it for it in self.spans if it.tag == "h2" or "title" in class_words(it))
        repeated = (it for it in others if len(text := folded(self[self.spans[it]])) > 3 and title.startswith(text))
        return next(repeated, first[0] if first else None)

    def _opens_aside(self, element: Element) -> bool:
        names = class_words(element)
        if not names.isdisjoint(_OWN_COLUMN) and names & ASIDE_CLASSES <= {"sidebar"} and element.tag != "button":
            return False
        if element.tag in _ASIDE_TAGS or element.get("role") in _ASIDE_ROLES:
            return True
        if ASIDE_CLASSES.isdisjoint(names) or element.tag in ("html", "body", "main"):
            return False
        start, end = self.spans.get(element, (0, 0))
        # Whatever its class says, a block that follows the title and holds most of the page is the content.
        follows_title = self.heading is None or start - self.spans[self.heading].end < NEAR_TITLE
        return not follows_title or end - start < len(self.text) / 2

    def _read(self, root: Element) -> str:
        parts: list[str] = []
        length, gap = 0, ""
        opened: list[tuple[Element, int]] = []  # each with the number of pieces before it
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "start":
                opened.append((element, len(self.pieces)))
                if element.tag in _NEVER_CONTENT or _is_hidden(element):
                    walk.skip_subtree()
                    continue
                raw = element.text
            else:
                first = opened.pop()[1]
                if first < len(self.pieces):
                    self.spans[element] = Span(self.pieces[first].start, length)
                raw = element.tail if opened else None
            if element.tag in BLOCKS:
                gap = "\n"
            if not raw:
                continue
            if raw[0].isspace():
                gap = gap or " "
            # The sign of a hint would split a label from its value.
            if (text := tidy(raw)) and (event == "end" or text != "?"):
                gap = gap if length else ""
                parts.append(gap + text)
                length += len(gap) + len(text)
                self.pieces.append(Span(length - len(text), length))
                self._owners.append(opened[-1][0])
                gap = " " if raw[-1].isspace() else ""
        return "".join(parts)


def class_words(element: Element) -> frozenset[str]:
    return _words_in(f"{element.get('class', '')} {element.get('id', '')}")


def shape(element: Element) -> str:
    """Equal for elements that a template prints alike."""
    return f"{element.tag!s}.{_DIGITS.sub('', element.get('class', '').strip().partition(' ')[0])}"


def place(element: Element) -> str:
    """The shape of an element with the tags above it: equal for the rows of one list."""
    return "<".join([shape(element), *(str(it.tag) for it in islice(element.iterancestors(), 4))])


@lru_cache(maxsize=20_000)
def _words_in(names: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _CLASS_WORD.findall(names))


def _is_hidden(element: Element) -> bool:
    """A saved file has no browser's word on this. There, a large undisplayed block is a tab that a script opens."""
    if element.get(HIDDEN) is not None:
        return True
    return is_undisplayed(element) and next(islice(element.iter(), _LEAST_PANEL, None), None) is None
