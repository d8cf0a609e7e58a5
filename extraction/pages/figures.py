"""Numbers that only their markup keeps apart. Read in line, `129<sup>90</sup>` would be a hundred times too much."""

import re
from itertools import islice

from extraction.pages.appearance import is_struck, is_undisplayed
from extraction.pages.text import visible_text
from extraction.pages.tree import HIDDEN, Element
from extraction.values.numbers import RAISE

MAX_ELEMENTS = 30  # a larger element is no figure

_DIGIT = re.compile(r"\d")
_CENTS_NAME = re.compile(r"kop|cop[ei]|(?<![a-z])cents?(?![a-z])|penn[yi]|frac|decimal|minor|(?<![a-z])sup\b", re.I)
_COUNTED = re.compile(r"[-+−]?\d[\d\s.,]*\s([^\W\d_]{1,20}[²³]?)[^\d]{0,6}")
_SHORTEST_STEM = 4
_WRAPPERS = 2
_WHOLE_NUMBER_ENDS = re.compile(r"(?<![\d.,])\d+(?:[.,]\d{3})*\s*$")


def figure_parts(element: Element) -> dict[Element, str]:
    """The descendants that are to be read otherwise than as they are written, each with its text."""
    if sum(map(bool, map(_DIGIT.search, element.itertext()))) < 2:
        return {}
    inner = list(element.iterdescendants("*"))
    if len(inner) > MAX_ELEMENTS:
        return {}
    parts = {part: text for part in inner if (text := _set_apart(part, element))}
    unwanted = dict.fromkeys((it for it in inner if _is_beside_the_point(it, element)), " ")
    has_other_figure = unwanted and any(map(str.isdigit, visible_text(element, unwanted)))
    return parts | unwanted if has_other_figure else parts


def is_crossed_out(element: Element) -> bool:
    """By its own markup, or by that of a wrapper that holds no other number."""
    return is_struck(element) or any(
        is_struck(wrapper)
        and len(wrapper) < MAX_ELEMENTS
        and not any(map(str.isdigit, visible_text(wrapper, (element,))))
        for wrapper in islice(element.iterancestors(), _WRAPPERS)
    )


def is_cents(part: Element, top: Element) -> bool:
    if part.tag not in ("sup", "small") and not _CENTS_NAME.search(part.get("class", "")):
        return False
    is_two_digits = re.fullmatch(r"\d\d(?: ?\D{1,4})?", visible_text(part))
    return bool(is_two_digits and _WHOLE_NUMBER_ENDS.search(_before(part, top)))


def counted_word(text: str) -> str:
    """What a short text counts, without its ending: it tells `5 этаж` from `2010 г.` beside it."""
    found = _COUNTED.fullmatch(text)
    return found[1][: max(_SHORTEST_STEM, len(found[1]) - 2)] if found else ""


def _is_beside_the_point(part: Element, top: Element) -> bool:
    """An old price, a table's hidden sort key, or the number of a footnote."""
    if part.tag == "sup":
        text, before = visible_text(part), _before(part, top)
        return bool(re.fullmatch(r"\d\d?\)", text) or (len(text) == 1 and re.search(r"\d[.,]\d+$", before)))
    return is_struck(part) or is_undisplayed(part) or part.get(HIDDEN) is not None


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
