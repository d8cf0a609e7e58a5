"""The controls that narrow a list name the parameters of its items: «Цвет», «Цена от»."""

from collections.abc import Iterator

from extraction.domain.labels import read_label
from extraction.domain.layout import Layout, class_words
from extraction.domain.statements import Clue, Statement
from extraction.pages.text import tidy
from extraction.pages.tree import Element

_FILTER_CLASSES = frozenset({"filter", "filters", "facet", "facets"})
_LEAST_CONTROLS = 3


def find_filters(layout: Layout) -> Iterator[Statement]:
    covered = 0
    for panel in layout.page.root.iter("form", "div", "aside", "section"):
        span = layout.spans.get(panel)
        if span is None or span.start < covered or not _is_panel(panel):
            continue
        found = {it.label.key: it for it in _controls(layout, panel)}
        if len(found) >= _LEAST_CONTROLS and any(it.label.names_property for it in found.values()):
            covered = span.end
            yield from found.values()


def _is_panel(element: Element) -> bool:
    if element.tag != "form" and _FILTER_CLASSES.isdisjoint(class_words(element)):
        return False
    # Forms that ask about the visitor have labels too.
    asks = any(
        it.tag == "textarea" or it.get("type") in ("password", "email", "tel")
        for it in element.iter("input", "textarea")
    )
    return not asks and element.find(".//h1") is None


def _controls(layout: Layout, panel: Element) -> Iterator[Statement]:
    for control in panel.iter("button", "legend", "input", "select", "label"):
        options = [tidy(option.text or "") for option in control.iter("option")]
        if control.tag == "label" and control.find(".//input[@type='checkbox']") is not None:
            continue  # one of a parameter's values
        shown = layout[layout.spans[control]] if control in layout.spans else ""
        caption = control.get("placeholder") or (options[0] if options else shown)
        label = read_label(caption, layout.language)
        if label and label.head:
            yield Statement(label, tuple(filter(None, options[1:4])), (), {Clue.FILTER})
