"""Numbers that only their markup keeps apart. Read in line, `129<sup>90</sup>` would be a hundred times too much."""

import re

from extraction.pages.appearance import is_struck
from extraction.pages.text import visible_text
from extraction.pages.tree import Element
from extraction.values.numbers import RAISE

MAX_ELEMENTS = 30  # a larger element is no figure

_CENTS_NAME = re.compile(r"kop|cop[ei]|(?<![a-z])cents?(?![a-z])|penn[yi]|frac|decimal|minor|(?<![a-z])sup\b", re.I)
_WHOLE_NUMBER_ENDS = re.compile(r"(?<![\d.,])\d+\s*$")


def figure_parts(element: Element) -> dict[Element, str]:
    """The descendants that are to be read otherwise than as they are written, each with its text."""
    inner = list(element.iterdescendants("*"))
    if len(inner) > MAX_ELEMENTS:
        return {}
    parts = {part: text for part in inner if (text := _set_apart(part, element))}
    struck = dict.fromkeys(filter(is_struck, inner), " ")
    has_new_figure = struck and any(map(str.isdigit, visible_text(element, struck)))
    return parts | struck if has_new_figure else parts


def is_cents(part: Element, top: Element) -> bool:
    if part.tag not in ("sup", "small") and not _CENTS_NAME.search(part.get("class", "")):
        return False
    return bool(
        re.fullmatch(r"\d\d(?: ?\D{1,4})?", visible_text(part)) and _WHOLE_NUMBER_ENDS.search(_before(part, top))
    )


def _set_apart(part: Element, top: Element) -> str:
    """Raised digits stay raised, and a number that touches another gets the gap that the page's styles give it."""
    text = visible_text(part)
    if not text[:1].isdigit():
        return ""
    if is_cents(part, top):
        return text if "коп" in text else text.translate(RAISE)
    if not _before(part, top)[-1:].isdigit():
        return ""
    if part.tag == "sup":
        return text.translate(RAISE)
    previous = part.getprevious()
    is_alike = previous is not None and (previous.tag, previous.get("class")) == (part.tag, part.get("class"))
    return "" if previous is None or previous.tail or is_alike or len(text) == 1 else f" {text}"


def _before(part: Element, top: Element) -> str:
    """The text just before it, within `top`."""
    previous, parent = part.getprevious(), part.getparent()
    if previous is not None:
        return visible_text(previous) + (previous.tail or "")
    if parent is None or parent is top or parent.text:
        return "" if parent is None else parent.text or ""
    return _before(parent, top)
