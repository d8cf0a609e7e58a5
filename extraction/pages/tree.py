"""The one parse function. The annotator, the learner and the worker all see the tree that it builds."""

import re
from collections.abc import Iterable

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from extraction.messages import GidError, say

Element = etree._Element

# The browser puts this on the outermost elements that CSS hid when it took the snapshot.
HIDDEN = "data-gid-hidden"
MAX_DEPTH = 2048  # libxml2's

_OF_THE_HEAD = frozenset({"base", "link", "meta", "noscript", "script", "style", "template", "title"})
_DOCUMENT_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)


def parse(markup: str) -> Element:
    root = _quick_parse(markup)
    # With no <body> tag, lxml leaves in the head the elements that HTML 4 lacked, such as <main>.
    if any(element.tag not in _OF_THE_HEAD for element in root.iterfind("head/*")):
        root = _quick_parse(mended(markup))
    if root.find("body") is None:
        etree.SubElement(root, "body")
    for table in root.iter("table"):
        _wrap_bare_rows(table)
    return root


def _quick_parse(markup: str) -> Element:
    # lxml would move what follows </html> into a second root; browsers keep it in the body.
    data = _DOCUMENT_END.sub(b"", markup.encode(errors="replace"))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root: Element | None = etree.fromstring(data, parser)
    if (error := parser.error_log.last_error) and error.type_name == "ERR_RESOURCE_LIMIT":
        # libxml2 would silently drop the rest of the page.
        raise GidError(say("The page is nested more than %(limit)s levels deep, and cannot be read.", limit=MAX_DEPTH))
    return etree.Element("html") if root is None else root


def mended(markup: str) -> str:
    """Broken markup as a browser would rebuild it."""
    return LexborHTMLParser(markup).html or ""


def lineage(element: Element, top: Element) -> list[Element]:
    """From the element up to `top`, both included."""
    line = [element]
    while line[-1] is not top and (parent := line[-1].getparent()) is not None:
        line.append(parent)
    return line


def common_ancestor(elements: Iterable[Element]) -> Element:
    first, *rest = elements
    line = [first, *first.iterancestors()]
    places = {element: place for place, element in enumerate(line)}
    highest = 0
    for element in rest:
        highest = max(highest, next(places[it] for it in (element, *element.iterancestors()) if it in places))
    return line[highest]


def _wrap_bare_rows(table: Element) -> None:
    """Add the `tbody` that browsers add, so that one path serves the source and the rendered page."""
    body = None
    for child in list(table):
        if child.tag != "tr":
            body = None
            continue
        if body is None:
            body = table.makeelement("tbody")
            child.addprevious(body)
        body.append(child)
