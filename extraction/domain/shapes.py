"""What the stretch after a label holds: one value, a list, or a row of numbers."""

import re
from dataclasses import replace
from itertools import groupby, islice, takewhile

from extraction.domain.labels import Label
from extraction.domain.layout import Layout, Span, place, shape
from extraction.domain.statements import Clue, Statement
from extraction.pages.tree import Element
from extraction.values.units import known_unit

LONGEST_VALUE = 5000
MOST_IN_LIST = 60
_LEAST_IN_SERIES = 4
_NUMBER = re.compile(r"[+−–-]?\s?\d[\d\s.,–-]*(?:[^\d\s]{1,6})?")


def shaped(layout: Layout, label: Label, value: Span, clue: Clue) -> Statement:
    if series := series_in(layout, value):
        return replace(Statement.shown(layout, label, series, Clue.SERIES), spans=(series[0],))
    if items := _items(layout, value):
        return replace(Statement.shown(layout, label, items, clue), is_list=len(items) > 1)
    lines = list(layout.lines_in(value))
    if len(lines) > 2 and value.end - value.start < 80 * len(lines):
        return Statement.shown(layout, label, lines[:1], clue, Clue.PART_OF_BLOCK)
    has_remark = len(lines) == 2 and is_number(layout, lines[0]) and not known_unit(layout[lines[1]])
    return Statement.shown(layout, label, [_first_reading(layout, lines[0] if has_remark else value)], clue)


def series_in(layout: Layout, value: Span) -> list[Span]:
    """The last long run of lines that are numbers: days and hours come before the values."""
    if value.end - value.start > LONGEST_VALUE:
        return []
    lines = [_first_reading(layout, line) for line in layout.lines_in(value)]
    runs = [list(run) for numeric, run in groupby(lines, lambda line: is_number(layout, line)) if numeric]
    runs = [run for run in runs if len(run) >= _LEAST_IN_SERIES]
    if not runs or len(lines) > 4 * sum(map(len, runs)):
        return []
    look = place(layout.around(runs[-1][-1]))
    run = [line for line in runs[-1] if place(layout.around(line)) == look]
    return run if len(run) >= _LEAST_IN_SERIES else []


def _items(layout: Layout, value: Span) -> list[Span]:
    """The parts of a value that opens with a list, or is nothing but a run of links."""
    opening = layout.around(Span(value.start, value.start + 1))
    item = next((it for it in (opening, *opening.iterancestors("li")) if it.tag == "li"), None)
    if item is not None and layout.spans[item].start == value.start:
        spans = [
            layout.spans[it] for it in (item, *islice(item.itersiblings("li"), MOST_IN_LIST)) if it in layout.spans
        ]
        return [span for span in spans if span.end <= value.end]
    anchors = dict.fromkeys(link_around(layout.around(piece)) for piece in layout.pieces_in(value))
    links = [layout.spans[it] for it in anchors if it is not None]
    if not 1 < len(links) <= MOST_IN_LIST or sum(it.end - it.start + 3 for it in links) < 0.9 * len(layout[value]):
        return []
    # A run often ends with a link to the rest: «…», or a word after numbers.
    sort = _sort_of(layout[links[0]])
    return list(takewhile(lambda link: _sort_of(layout[link]) == sort, links))


def _sort_of(text: str) -> tuple[bool, bool]:
    return any(map(str.isalnum, text)), any(map(str.isalpha, text))


def _first_reading(layout: Layout, value: Span) -> Span:
    """A saved page may show one number in two units side by side, where a style sheet hid the second."""
    shown = (it for it in islice(layout.around(value), 4) if it in layout.spans)
    if value.end - value.start < 20 and len(parts := list(shown)) > 1:
        first, second = layout.spans[parts[0]], layout.spans[parts[1]]
        alike = shape(parts[0]) == shape(parts[1]) and parts[0].get("class") != parts[1].get("class")
        if alike and first.start == value.start and is_number(layout, first) and is_number(layout, second):
            return first
    return value


def is_number(layout: Layout, span: Span) -> bool:
    return span.end - span.start < 25 and bool(_NUMBER.fullmatch(layout[span]))


def link_around(element: Element) -> Element | None:
    return element if element.tag == "a" else next(element.iterancestors("a"), None)
