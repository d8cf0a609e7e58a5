"""What every element holds, measured in one pass so that any list can be judged without reading it again."""

from dataclasses import dataclass

from extraction.pages.text import HEADINGS, NEVER_SHOWN
from extraction.pages.tree import HIDDEN, Element
from extraction.records.steps import classes_of

SHAPE_BITS = 2048
PARAGRAPH = 100  # characters
SENTENCE_START = 25
FRAME_TAGS = frozenset({"nav", "footer", "header", "aside", "menu"})
UNREAD = NEVER_SHOWN | {"svg", "select", "datalist", "textarea", "link", "meta", "input", "source"}
_EMPHASIS = frozenset({"b", "strong", "em", "i", "u", "mark", "br", "wbr"})


@dataclass(slots=True)
class Mass:
    text: int = 0  # characters
    own: int = 0  # those of them that are not in its children
    link_text: int = 0
    pieces: int = 0  # elements with text of their own
    links: int = 0  # to other pages, and not in mid-sentence
    framed: int = 0  # characters in menus, headers and footers
    images: int = 0
    headings: int = 0
    paragraphs: int = 0  # of running text
    size: int = 1  # elements
    shape: int = 0  # a bit for each kind of element inside

    def add(self, other: "Mass") -> None:
        self.text += other.text
        self.link_text += other.link_text
        self.pieces += other.pieces
        self.links += other.links
        self.images += other.images
        self.headings += other.headings
        self.paragraphs += other.paragraphs
        self.framed += other.framed
        self.size += other.size
        self.shape |= other.shape


Masses = dict[Element, Mass]  # of the elements that a reader can see


def measure(top: Element) -> Masses:
    masses: Masses = {}
    kinds: dict[tuple[object, ...], int] = {}
    for element, children in reversed(_shown(top)):
        tag = element.tag
        mass = masses[element] = Mass()
        own = len(element.text.strip()) if element.text else 0
        for number, child in enumerate(children):
            in_sentence = own > SENTENCE_START
            own += len(child.tail.strip()) if child.tail else 0
            if (inner := masses.get(child)) is None:
                continue
            mass.add(inner)
            mass.links -= inner.links if in_sentence else 0
            if child.tag in _EMPHASIS:
                kind: tuple[object, ...] = (child.tag,)
                mass.pieces -= bool(own and inner.pieces)  # a stressed word is no piece of its own
            else:
                kind = (tag, child.tag, number if tag == "tr" else classes_of(child)[:1])
            mass.shape |= 1 << kinds.setdefault(kind, len(kinds) % SHAPE_BITS)
        mass.own = own
        mass.text += own
        mass.pieces += own > 0
        if tag == "a" and (href := element.get("href")) is not None:
            mass.link_text, mass.links = mass.text, len(href) < 2 or not href.startswith("#")
        if tag in FRAME_TAGS:
            mass.framed = mass.text
        mass.paragraphs += own > PARAGRAPH
        mass.images += tag == "img"
        mass.headings += tag in HEADINGS
    return masses


def likeness(a: int, b: int) -> float:
    """The share of two shapes that is common."""
    return 1.0 if a == b else (a & b).bit_count() / (a | b).bit_count()


def is_read(element: Element) -> bool:
    return element.tag not in UNREAD and element.get(HIDDEN) is None


def _shown(top: Element) -> list[tuple[Element, list[Element]]]:
    """Each element with all its children, parents first."""
    found = [(top, list(top))]
    for _, children in found:
        found.extend((child, list(child)) for child in children if is_read(child))
    return found
