"""Whether the elements inside a slot are values of their own, or only pieces of its value."""

import re
from itertools import islice

from extraction.pages.appearance import STRUCK_TAGS
from extraction.pages.text import BLOCKS, HEADINGS, visible_text
from extraction.pages.tree import Element
from extraction.records.slots import Slot
from extraction.values.dates import written_moment
from extraction.values.proposing import propose_type
from extraction.values.types import Kind

_MOST_DATE_ELEMENTS = 8
_LONGEST_DATE = 40
_SHORTEST_NAME = 10
_HIGHLIGHT = re.compile(r"high|hl\b|match|term|keyword|curr|unit|rub|symbol", re.IGNORECASE)
_AMOUNT = re.compile(r"\D{0,3}\d[\d ]*(?:[.,]\d+){0,3}\D{0,5}")


def is_one_value(slot: Slot, children: list[Slot]) -> bool:
    """A heading, an amount or a date that markup has cut into pieces."""
    if children and _is_split_date(slot):
        return True
    if not children or any(child.tag in BLOCKS - {"br"} or child.struck != slot.struck for child in children):
        return False
    if slot.tag in HEADINGS:
        return len(children) > 1 and not any(child.tag == "a" or child.names != slot.names for child in children)
    texts = [visible_text(part.element) for part in slot.parts]
    is_amount = all(_AMOUNT.fullmatch(text) for text in texts if text)
    return (
        is_amount
        and all(_has_one_number(part.element) for part in slot.parts)
        and any(not text.isdigit() for text in texts if text)
    )


def _has_one_number(element: Element) -> bool:
    """Its fraction may have an element of its own."""
    pieces = [text for text in element.itertext() if any(map(str.isdigit, text))]
    if len(pieces) != 2:
        return len(pieces) < 2
    fraction = re.sub(r"\D", "", pieces[1])
    return len(fraction) <= 2 and bool(re.search(rf"\d[.,]{fraction}\D*$", visible_text(element)))


def _is_split_date(slot: Slot) -> bool:
    """A calendar leaf, or a day with its time set apart."""

    def is_split(element: Element) -> bool:
        if next(islice(element.iter(), _MOST_DATE_ELEMENTS, None), None) is not None:
            return False
        if len(text := visible_text(element)) > _LONGEST_DATE or any(visible_text(child) == text for child in element):
            return False
        moment = written_moment(text)
        return moment.has_day and len(moment.rest.strip(" ,.")) <= 1 and not re.fullmatch(r"\d+\.\d+", text)

    return sum(is_split(part.element) for part in slot.parts) >= 0.7 * len(slot.parts)


def is_running_text(child: Slot) -> bool:
    """Stressed words, a unit, or a link in mid-sentence: a part of the parent's text, not a value of its own."""
    if child.tag == "br":
        return True
    elements = [part.element for part in child.parts]
    if child.tag in BLOCKS or child.struck or any(next(it.iter(*STRUCK_TAGS), None) is not None for it in elements):
        return False
    among_words = sum(any(map(str.isalnum, text_before(element) + (element.tail or ""))) for element in elements)
    if among_words < len(elements) / 2 or _is_price_after_name(elements):
        return False
    if child.tag == "a" or any(element.find(".//a") is not None for element in elements):
        return max(child.records.values()) > 1 and all(any(map(str.isalpha, it.tail or "")) for it in elements[:-1])
    own = " ".join(element.get("class", "") for element in elements[:3]).strip()
    return (
        not own
        or bool(_HIGHLIGHT.search(own))
        or all(len(visible_text(element)) <= 4 and not visible_text(element).isdigit() for element in elements)
    )


def _is_price_after_name(elements: list[Element]) -> bool:
    names = {text_before(it).strip() for it in elements}
    if len(names) < 3 or max(map(len, names)) < _SHORTEST_NAME or any((it.tail or "").strip() for it in elements):
        return False
    return propose_type([[visible_text(it)] for it in elements]).kind is Kind.MONEY


def text_before(element: Element) -> str:
    before = element.getprevious()
    return (next(element.iterancestors()).text if before is None else before.tail) or ""
