"""A spec applied to a page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from extraction.messages import Message
from extraction.pages.page import Page
from extraction.pages.tree import Element
from extraction.specs.format import Field, Path, Spec
from extraction.specs.limits import in_time, limited
from extraction.specs.paths import Found, find
from extraction.specs.rows import Record, records_on
from extraction.values.reading import read_value
from extraction.values.types import NUMERIC_KINDS, Value

_STEP_DOWN = re.compile(r"^(?:\.//|descendant::)")


@dataclass(slots=True)
class Cell:
    texts: list[str]
    value: Value
    reason: Message | None
    elements: list[Element]  # one for each text


Row = dict[str, Cell]


def apply_spec(spec: Spec, page: Page, most_rows: int | None = None) -> list[Row]:
    """A row for each record, or one for the page; none when nothing at all is found."""
    rows = limited(_xpaths(spec), page, lambda: _found_rows(spec, page, most_rows))
    shared = {field.name: _cell(field, rows[0][field.name], page) for field in spec.fields if rows and not field.in_row}
    return [
        {field.name: shared.get(field.name) or _cell(field, row[field.name], page) for field in spec.fields}
        for row in rows
    ]


def select(path: Path, context: Element, page: Page) -> list[Found]:
    """Everything that one path finds from `context`, under the time limit."""
    return limited((path.xpath, *path.without), page, lambda: find(path, context, page))


def field_values(field: Field, page: Page, record: Record | None = None) -> list[Found]:
    """What the first path that finds anything finds, on the page or in one record of it. There is no time limit."""
    as_figure = field.type.kind in NUMERIC_KINDS
    for path in field.paths:
        if record is None:
            found = find(path, page.root, page, as_figure=as_figure)
        else:
            found = find_in_record(path, record, page, as_figure=as_figure)
        if found:
            return found if field.many else found[:1]
    return []


def find_in_record(path: Path, record: Record, page: Page, *, as_figure: bool = False) -> list[Found]:
    context = record.cell(path.column) if path.column else record.elements[0]
    if context is None:
        return []
    found = find(path, context, page, as_figure=as_figure)
    if "following-sibling" in path.xpath and not path.column:
        # A record that is shorter than the others must not borrow from the next one.
        return [it for it in found if _is_inside(it.element, record)]
    return found


def _is_inside(element: Element, record: Record) -> bool:
    is_bare_text = element is record.elements[0].getparent()
    return is_bare_text or any(part in record.elements for part in (element, *element.iterancestors()))


def _found_rows(spec: Spec, page: Page, most_rows: int | None) -> list[dict[str, list[Found]]]:
    shared = {field.name: [] if field.in_row else field_values(field, page) for field in spec.fields}
    rows = []
    for record in in_time(records_on(page, spec.rows), page) if spec.rows else ():
        own = {field.name: field_values(field, page, record) for field in spec.fields if field.in_row}
        if any(own.values()):
            rows.append(shared | own)
            if len(rows) == most_rows:
                break
    return rows or ([shared] if any(shared.values()) else [])


def _cell(field: Field, found: list[Found], page: Page) -> Cell:
    texts = [it.text for it in found]
    value, reason = read_value(texts, field.type, page.fetched_at)
    return Cell(texts, value, reason, [it.element for it in found])


def _xpaths(spec: Spec) -> Iterator[str]:
    if spec.rows:
        yield spec.rows.xpath
    for field in spec.fields:
        for path in field.paths:
            yield path.xpath
            # Written as a predicate, a path that runs for each found element is judged as what it is: nested.
            # Only its first step down is free, since it stays inside that element.
            yield from (f"*[{_STEP_DOWN.sub('', xpath)}]" for xpath in path.without)
