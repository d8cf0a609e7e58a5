"""A page cut into lines of text, each inside a chain of boxes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import pairwise

from lxml import etree

from extraction.pages.page import Page
from extraction.pages.text import BLOCKS, NEVER_SHOWN, tidy
from extraction.pages.tree import HIDDEN, Element
from extraction.reading.hints import name_of
from extraction.reading.metadata import Metadata, metadata_of

NOT_PROSE = NEVER_SHOWN | {"svg", "select", "textarea", "datalist", "video", "audio", "canvas"}
EMPHASIS = frozenset({"b", "strong", "em", "i", "u", "mark", "big"})
CONTROLS = frozenset({"button", "label"})
SET_APART = frozenset({"a", "span", "button", "label", "time", "img", "svg"})
CELLS = frozenset({"td", "th"})
WORD = re.compile(r"\w+")
NUMBER = re.compile(r"\d+")
PLACE_NAMES = 3
MOST_BREAKS_IN_CELL = 1
LONGEST_LABEL = 5  # words
LAYOUTS_KEPT = 32  # the pages that a site's rules are learned from are cleaned next


@dataclass(eq=False)
class Box:
    """An element, and the run of the page's lines that lie in it."""

    element: Element
    parent: "Box | None"
    start: int = 0
    end: int = 0
    names: tuple[str, ...] = ()  # of the nearest named elements, down to this one
    place: str = ""  # a digest of the names: the same on every page of the site


@dataclass(eq=False)
class Line:
    """Text that a browser would set without a break: a paragraph, an item, a table row."""

    text: str
    box: Box  # the innermost element that holds all of the text
    tag: str  # of the block that sets it
    links: list[Element]
    emphasis: list[Element]
    linked: float  # the shares of its characters that are in links, in emphasis and in controls
    emphasised: float
    in_controls: float

    @property
    def kind(self) -> str:
        """The same for lines that are marked up alike: a story's paragraphs, or the names in a list of goods."""
        return self.box.place + self.tag

    @cached_property
    def words(self) -> list[str]:
        return tokens(self.text)

    @cached_property
    def fingerprint(self) -> str:
        """Lines that differ only in their numbers, such as a date or a count, are the same line of a template."""
        return digest(NUMBER.sub("0", self.text))


@dataclass(eq=False)
class Layout:
    page: Page
    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # those that hold lines, each before the boxes inside it

    @cached_property
    def metadata(self) -> Metadata:
        return metadata_of(self.page)

    @cached_property
    def is_plain_text(self) -> bool:
        """Bare paragraphs, as from a text file, have no template to remove."""
        return all(box.element.tag in ("body", "p") and not box.element.attrib for box in self.boxes) and not any(
            line.links for line in self.lines
        )

    @cached_property
    def labels(self) -> dict[Line, Line]:
        """The lines that name the next one, each with it: a property and its value, a table's head and first row."""
        pairs = enumerate(pairwise(self.lines))
        return {line: value for at, (line, value) in pairs if _heads_a_table(line) or _opens_a_pair(line, at)}


def boxes_around(line: Line) -> Iterator[Box]:
    """From the inside out."""
    box: Box | None = line.box
    while box:
        yield box
        box = box.parent


def _heads_a_table(line: Line) -> bool:
    return line.box.element.tag == "tr" and line.box.element.find("td") is None


def _opens_a_pair(line: Line, at: int) -> bool:
    """A term, or a few words that share their box with one more line."""
    box = next((it for it in boxes_around(line) if it.end - it.start > 1), line.box)
    is_pair = (box.start, box.end) == (at, at + 2) and len(line.words) <= LONGEST_LABEL and line.text[0].isalpha()
    return is_pair or line.tag == "dt"


def tokens(text: str) -> list[str]:
    """Runs of letters and digits, for comparing texts in any language."""
    return WORD.findall(text.lower())


def shingles(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(words, words[1:], words[2:], words[3:], strict=False)


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


@lru_cache(LAYOUTS_KEPT)
def lay_out(page: Page) -> Layout:
    layout = _cut(page, NOT_PROSE)
    # Some pages that are drawn by scripts carry their text in `noscript` too.
    return layout if layout.lines else _cut(page, NOT_PROSE - {"noscript"})


def _cut(page: Page, skipped: frozenset[str]) -> Layout:
    cutter = _Cutter(Layout(page))
    walk = etree.iterwalk(next(page.root.iter("body")), events=("start", "end"))
    for event, element in walk:
        is_shown = element.tag not in skipped and element.get(HIDDEN) is None
        if event == "start" and is_shown:
            cutter.enter(element)
        elif event == "start":
            walk.skip_subtree()
        else:
            if is_shown:
                cutter.leave()
            cutter.add(element.tail)
    return cutter.finished()


@dataclass(slots=True)
class _Open:
    """An element that the walk is inside, with what it inherits."""

    box: Box
    breaks: bool
    in_plain_cell: bool
    block: str
    link: Element | None
    emphasis: Element | None
    is_control: bool


class _Cutter:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.open: list[_Open] = []
        self.parts: list[str] = []
        self.pieces: list[tuple[int, _Open]] = []  # the length and place of each part that is not blank
        self.last_text = ""
        self.holder: _Open | None = None
        self.holder_depth = self.shallowest = 0

    def enter(self, element: Element) -> None:
        tag = str(element.tag)
        outer = self.open[-1] if self.open else None
        is_plain_cell = tag in CELLS and _is_plain(element)
        in_plain_cell = is_plain_cell or bool(outer and outer.in_plain_cell)
        breaks = tag in BLOCKS and not in_plain_cell
        if breaks:
            self._end_line()
        elif is_plain_cell and self.pieces:
            self.parts.append(" " if self.last_text.endswith(":") else " | ")
        elif tag == "br" or (outer and outer.block != "pre" and _touches_its_sibling(element)):
            self.parts.append(" ")
        box = Box(element, outer.box if outer else None)
        self.layout.boxes.append(box)
        self.open.append(
            _Open(
                box,
                breaks,
                in_plain_cell,
                block=tag if breaks or not outer else outer.block,
                link=element if tag == "a" and element.get("href") is not None else outer.link if outer else None,
                emphasis=element if tag in EMPHASIS else outer.emphasis if outer else None,
                is_control=tag in CONTROLS or bool(outer and outer.is_control),
            )
        )
        self.add(element.text)

    def leave(self) -> None:
        if self.open[-1].breaks:
            self._end_line()
        self.open.pop()
        self.shallowest = min(self.shallowest, len(self.open))

    def add(self, text: str | None) -> None:
        if not text or not self.open:
            return
        self.parts.append(text)
        if text := text.strip():
            self.last_text = text
            if not self.pieces:
                self.holder_depth = self.shallowest = len(self.open)
            self.holder_depth = min(self.holder_depth, self.shallowest)
            self.holder = self.open[self.holder_depth - 1]
            self.pieces.append((len(text), self.open[-1]))

    def _end_line(self) -> None:
        if self.holder and (text := tidy("".join(self.parts)).rstrip(" |")):
            self.layout.lines.append(self._line(text, self.holder))
        self.parts, self.pieces, self.holder = [], [], None

    def _line(self, text: str, holder: _Open) -> Line:
        total = sum(size for size, _ in self.pieces)
        return Line(
            text,
            holder.box,
            holder.block,
            links=list(dict.fromkeys(at.link for _, at in self.pieces if at.link is not None)),
            emphasis=list(dict.fromkeys(at.emphasis for _, at in self.pieces if at.emphasis is not None)),
            linked=sum(size for size, at in self.pieces if at.link is not None) / total,
            emphasised=sum(size for size, at in self.pieces if at.emphasis is not None) / total,
            in_controls=sum(size for size, at in self.pieces if at.is_control) / total,
        )

    def finished(self) -> Layout:
        for number, line in enumerate(self.layout.lines):
            _stretch(line.box, number, number + 1)
        for box in reversed(self.layout.boxes):
            if box.parent and box.end:
                _stretch(box.parent, box.start, box.end)
        self.layout.boxes = [box for box in self.layout.boxes if box.end]
        for box in self.layout.boxes:
            _name(box)
        return self.layout


def _is_plain(cell: Element) -> bool:
    """A cell of data stays on its row's line. A cell that lays out the page does not."""
    if next(cell.iterdescendants(*(BLOCKS - {"br"})), None) is not None:
        return False
    return len(cell.findall(".//br")) <= MOST_BREAKS_IN_CELL


def _touches_its_sibling(element: Element) -> bool:
    """In `<span>Colour</span><span>White</span>` it is the style sheet that parts the words."""
    before = element.getprevious()
    return before is not None and not before.tail and element.tag in SET_APART and before.tag in SET_APART


def _name(box: Box) -> None:
    if box.parent is None:
        return  # the classes of the body tell its page from the others
    box.names, box.place = box.parent.names, box.parent.place
    if name := name_of(box.element):
        box.names = (*box.names, name)[-PLACE_NAMES:]
        box.place = digest(" ".join(box.names))


def _stretch(box: Box, start: int, end: int) -> None:
    box.start = min(box.start, start) if box.end else start
    box.end = max(box.end, end)
