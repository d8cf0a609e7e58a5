"""The one function that gives an element's text as a reader sees it."""

from collections.abc import Container

from extraction.pages.tree import Element

NEVER_SHOWN = frozenset({"script", "style", "template", "noscript", "head", "title", "iframe", "object"})
BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "details", "dialog", "div",
    "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header",
    "hr", "legend", "li", "main", "nav", "ol", "option", "p", "pre", "section", "summary", "table", "tbody", "td",
    "tfoot", "th", "thead", "tr", "ul",
})  # fmt: skip
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BREAK = "\0"  # no parsed text holds it


def tidy(text: str) -> str:
    """Every run of white space becomes one plain space; soft hyphens and zero-width marks go."""
    if not text.isascii():
        text = text.replace("\u00ad", "").replace("\u200b", "").replace("\ufeff", "")
    return " ".join(text.split())


def visible_text(element: Element, without: Container[Element] = ()) -> str:
    """`without` holds descendants to leave out. If it is a dictionary, it gives the text to put in their place."""
    if not len(element):
        return tidy(element.text or "")
    return tidy(_raw_text(element, without, " "))


def visible_lines(element: Element, without: Container[Element] = ()) -> list[str]:
    """The visible text, divided where a block or a `br` starts a new line."""
    return [line for line in map(tidy, _raw_text(element, without, _BREAK).split(_BREAK)) if line]


def _raw_text(element: Element, without: Container[Element], block_gap: str) -> str:
    parts = [element.text or ""]
    # A stack, not recursion: real pages nest deeper than Python's limit allows.
    pending: list[Element | str] = list(reversed(element))
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            parts.append(node)
            continue
        gap = block_gap if node.tag in BLOCKS else ""
        pending.append(gap + (node.tail or ""))
        if node in without:
            parts.append(without[node] if isinstance(without, dict) else "")
        elif node.tag not in NEVER_SHOWN:
            parts.append(gap + (node.text or ""))
            pending.extend(reversed(node))
    return "".join(parts)
