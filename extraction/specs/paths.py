"""One path, evaluated: the texts that it finds, and the elements that hold them."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from extraction.messages import GidError, say
from extraction.pages.figures import figure_parts, is_crossed_out
from extraction.pages.page import Page
from extraction.pages.text import NEVER_SHOWN, tidy, visible_lines, visible_text
from extraction.pages.tree import Element
from extraction.specs.format import Path
from extraction.specs.syntax import LITERAL, with_tbody

# Where an image keeps its address, the most telling first: a lazy image has only a placeholder in `src`.
IMAGE_ATTRIBUTES = (
    "data-src", "data-original", "data-lazy-src", "data-lazy", "data-srcset", "data-lazy-srcset", "src", "srcset",
)  # fmt: skip
LINK_ATTRIBUTES = frozenset({"href", "src", "poster", "action", "data-href", "data-src"})
# For a small letter, the letters that pass for it in one case or the other; the Cyrillic one comes first.
LOOK_ALIKES = {
    letter: twins
    for twins in ("аa", "вb", "сc", "еeё", "нh", "кk", "мm", "оo", "рp", "тt", "хx", "уy")
    for letter in twins
}
_TEXT_OF = re.compile(r"\s*(?:string|normalize-space)\s*\((.*)\)\s*", re.DOTALL)
_WORD_ENDS = re.compile(r"[^\W\d]\.? $")
_LABELLED = re.compile(r"[^\W\d][^:]{1,40}:(?: |$)")
_UNSEEN_TAG = re.compile(rf"(?<![\w@-])(?:{'|'.join(NEVER_SHOWN - {'head', 'title'})})(?![\w-])")


class Found(NamedTuple):
    element: Element
    text: str


@lru_cache(maxsize=4096)
def compiled(xpath: str) -> etree.XPath:
    return etree.XPath(with_tbody(xpath), regexp=False)


def evaluate(xpath: str, context: Element) -> list[Any]:
    """Elements and strings. A number or a truth value comes as its text."""
    try:
        result = compiled(xpath)(context)
    except (etree.XPathError, ValueError) as error:
        raise GidError(say("The XPath %(xpath)s has a fault: %(reason)s.", xpath=xpath[:200], reason=error)) from error
    if isinstance(result, list):
        return result
    if isinstance(result, bool):
        return [str(result).lower()]
    if isinstance(result, float):
        return [f"{result:.15g}"] if result == result else []  # NaN is no value
    if wrapped := _TEXT_OF.fullmatch(xpath):
        # These functions would take in scripts and hidden parts, so the element is read like any other.
        first = next(iter(evaluate(wrapped[1].strip() or ".", context)), None)
        if isinstance(first, Element) and first.tag not in NEVER_SHOWN:
            return [first]
    return [result]


def find(path: Path, context: Element, page: Page, *, as_figure: bool = False) -> list[Found]:
    """With no time limit: a path that came from a user goes through `apply.select`."""
    if path.article and evaluate(path.xpath, context):
        from extraction.reading.junk import article_text  # few specs need it

        return [Found(page.root, text)] if (text := article_text(page, path.article)) else []
    nodes = evaluate(path.xpath, context)
    if _computes_from_text(path.xpath) and not any(isinstance(node, Element) for node in nodes):
        nodes = evaluate(path.xpath, page.without_scripts[context])
    return [found for node in nodes for found in values_of(node, path, context, page, as_figure=as_figure)]


@lru_cache(maxsize=4096)
def _computes_from_text(xpath: str) -> bool:
    """Whether it gives a string or a number, and does not ask for a script or the like by name."""
    selects_nodes = isinstance(compiled(xpath)(etree.Element("html")), list)
    return not selects_nodes and not _UNSEEN_TAG.search(LITERAL.sub("", xpath))


def attribute_text(element: Element, name: str, page: Page) -> str:
    if element.tag in ("img", "source") and name in IMAGE_ATTRIBUTES:
        return _image_address(element, page)
    value = element.get(name, "").strip()
    return page.absolute(value) if value and name in LINK_ATTRIBUTES else tidy(value)


def cut(lines: list[str], path: Path) -> list[str]:
    """The part of a text that the path asks for."""
    if path.after:
        lines = _line_after(lines, path.after)
    text = ("\n" if path.separator == "\n" else " ").join(lines)
    if path.before and (end := _delimiter(path.before).search(text)):
        text = text[: end.start()]
    parts = [part for part in map(str.strip, text.split(path.separator) if path.separator else [text]) if part]
    if not path.piece:
        return parts
    return [parts[path.piece - (path.piece > 0)]] if abs(path.piece) <= len(parts) else []


def values_of(node: Any, path: Path, context: Element, page: Page, *, as_figure: bool = False) -> list[Found]:
    """The values in one node that the path's XPath selected."""
    if isinstance(node, str):
        element, text = _string_with_owner(node, context, page)
        lines = [text]
    elif isinstance(node, Element) and (node.tag not in NEVER_SHOWN or node.tag == "title"):
        element = node
        without = figure_parts(node) if as_figure and len(node) else {}
        without |= {part: "" for xpath in path.without for part in evaluate(xpath, node)}
        lines = visible_lines(node, without) if path.after or path.separator else [visible_text(node, without)]
    else:
        return []
    if path.crossed_out is not None and path.crossed_out != is_crossed_out(element):
        return []
    return [Found(element, text) for text in cut(lines, path)]


def _string_with_owner(node: Any, context: Element, page: Page) -> tuple[Element, str]:
    owner = node.getparent() if hasattr(node, "getparent") else None
    if owner is None:
        return context, tidy(node)
    if node.is_attribute:
        return owner, attribute_text(owner, node.attrname, page)
    if node.is_tail:
        owner = owner.getparent()
    return owner, "" if owner.tag in ("script", "style") else tidy(node)


def _image_address(image: Element, page: Page) -> str:
    for name in IMAGE_ATTRIBUTES:
        value = image.get(name, "").strip()
        if value and not value.startswith("data:"):
            return page.absolute(value.split()[0].rstrip(",") if name.endswith("srcset") else value)
    return ""


def _line_after(lines: list[str], label: str) -> list[str]:
    for number, line in enumerate(lines):
        for start in _delimiter(label).finditer(line):
            if label[0].isupper() and start[0][0].islower() and _WORD_ENDS.search(line, 0, start.start()):
                continue  # «Максимальный вес:» is not «Вес:»
            rest = line[start.end() :].lstrip()
            return [rest] if rest else _line_below(lines, number)
    return []


def _line_below(lines: list[str], number: int) -> list[str]:
    """Where values stand beside their labels, a label with nothing after it has none: the next line is another's."""
    below = lines[number + 1 : number + 2]
    if below and _LABELLED.match(below[0]):
        beside = sum(bool(_LABELLED.match(line)) and not line.endswith(":") for line in lines)
        return [] if below[0].endswith(":") or beside > 1 else below
    return below


@lru_cache(maxsize=4096)
def _delimiter(text: str) -> re.Pattern[str]:
    """In any case, with look-alike letters, with or without its colon, but never as a piece of a longer word."""
    colon = text.endswith(":") and text[:-1].rstrip()[-1:].isalpha()
    text = text[:-1].rstrip() if colon else text
    letters = "".join(f"[{twins}]" if (twins := LOOK_ALIKES.get(char.lower())) else re.escape(char) for char in text)
    start, end = (r"(?<![^\W\d])" if text[0].isalpha() else ""), (r"(?![^\W\d])" if text[-1].isalpha() else "")
    # With no colon, only a line's first words are a label.
    pattern = rf"{start}{letters} ?:|^{letters}(?= ?(?:\d|$))" if colon else start + letters + end
    return re.compile(pattern, re.IGNORECASE)
