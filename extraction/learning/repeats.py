"""Rows that the user did not ask for by name: a click in a data table, or lists that run side by side."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from extraction.learning.fields import learn_field
from extraction.learning.lessons import lesson_from_clicks
from extraction.learning.marks import Mark
from extraction.learning.teaching import Teacher
from extraction.pages.page import Page
from extraction.pages.tree import Element
from extraction.records.steps import spread
from extraction.records.tables import table_around
from extraction.specs.apply import field_values
from extraction.specs.format import Rows

MAX_SPAN = 6
MIN_FILLED = 0.5  # the share of the rows in which a second field must be, to run beside the first
MIN_FILLED_IN_SPAN = 0.8  # headings with their paragraphs alternate too, but seldom this evenly
_MODEL_RECORDS = 6


def implied_rows(teacher: Teacher, names: Sequence[str]) -> Rows | None:
    for name in names:
        if rows := _clicked_table(teacher, name):
            return rows
    lists = [name for name in names if teacher.on_page(name).field.many] if len(names) > 1 else []
    for name in lists:
        for rows in _rows_around(teacher, name, [it for it in names if it != name]):
            if sum(_fills(teacher, it, rows) for it in names) >= 2:
                return rows
    return None


def is_row_field(teacher: Teacher, name: str, rows: Rows) -> bool:
    """One value that was given as text is the page's, wherever it stands."""
    if all(len(marking.texts) <= 1 and not marking.picked for _, marking in teacher.markings(name)):
        return False
    outcome = teacher.in_rows(name, rows)
    is_clicked = any(marking.picked for _, marking in teacher.markings(name))
    return outcome is not None and (is_clicked or outcome.problem is None)


def _clicked_table(teacher: Teacher, name: str) -> Rows | None:
    for page, marking in teacher.markings(name):
        if marking.picked and (cell := table_around(page.nodes[marking.picked[0].node])):
            is_list = len(teacher.records(page, cell.rows)) > 1
            return cell.rows if is_list and is_row_field(teacher, name, cell.rows) else None
    return None


def _rows_around(teacher: Teacher, name: str, others: Sequence[str]) -> Iterator[Rows]:
    """Rules for the records that hold one value of this list each, if another field is marked in them."""
    field = teacher.on_page(name).field
    found = {page: [it.element for it in field_values(field, page)] for page, _ in teacher.markings(name)}
    page = max(found, key=lambda it: len(found[it]))
    elements = found[page]
    if len(set(elements)) < max(len(elements), 2):
        return
    records = _widened(elements)
    span = _span(records)
    inside = {*records, *(it for record in records for it in islice(record.itersiblings(), span - 1))}
    marked = [
        element
        for other in others
        for it, marking in teacher.markings(other)
        if it is page and (marking.picked or len(marking.texts) > 1)
        for element, _ in teacher.marked_values(other, page, marking)[:_MODEL_RECORDS]
    ]
    holders = {holder for it in marked for holder in (it, *it.iterancestors()) if holder in inside}
    if not holders:
        return
    if cell := table_around(elements[-1]):
        yield cell.rows
    if xpath := _path_to(teacher, page, records):
        yield Rows(xpath, span=1 if holders <= set(records) else span)


def _widened(elements: list[Element]) -> list[Element]:
    """The ancestors, all equally far up, that are as large as can be without two becoming one."""
    while True:
        parents = [parent for element in elements if (parent := element.getparent()) is not None]
        if len(set(parents)) < len(elements):
            return elements
        elements = parents


def _span(records: list[Element]) -> int:
    parent = records[0].getparent()
    if parent is None or any(record.getparent() is not parent for record in records):
        return 1
    places = {child: place for place, child in enumerate(parent)}
    widest = max(places[later] - places[earlier] for earlier, later in pairwise(records))
    return widest if 1 < widest <= MAX_SPAN else 1


def _path_to(teacher: Teacher, page: Page, records: list[Element]) -> str:
    """The records are a list like any other, learned as if some of them had been clicked."""
    marks = [Mark(page.node_ids[record]) for record in spread(records, _MODEL_RECORDS)]
    lessons = [lesson_from_clicks(teacher.scopes[page], marks, frozenset())]
    paths = learn_field("", lessons, teacher.unmarked(lessons)).field.paths
    return paths[0].xpath if paths else ""


def _fills(teacher: Teacher, name: str, rows: Rows) -> bool:
    outcome = teacher.in_rows(name, rows) if is_row_field(teacher, name, rows) else None
    if outcome is None or (rows.span > 1 and outcome.field.many):
        return False
    needed = MIN_FILLED if rows.span == 1 else MIN_FILLED_IN_SPAN
    for page, _ in teacher.markings(name):
        filled = [bool(field_values(outcome.field, page, record)) for record in teacher.records(page, rows)]
        if sum(filled) >= max(2, needed * len(filled)):
            return True
    return False
