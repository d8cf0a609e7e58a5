"""A page's lists, found without marking."""

from collections.abc import Iterator
from dataclasses import dataclass

from extraction.pages.page import Page
from extraction.pages.tree import Element, common_ancestor, lineage
from extraction.records.candidates import Candidate, find_candidates
from extraction.records.fields import record_columns, table_columns
from extraction.records.measures import measure
from extraction.records.ranking import ranked
from extraction.records.rule import rule_for
from extraction.records.steps import names_of
from extraction.records.subject import Subject
from extraction.records.tables import table_rule
from extraction.specs.apply import field_values
from extraction.specs.format import Field, Path, Rows
from extraction.specs.rows import Record, find_records
from extraction.values.reading import read_value
from extraction.values.types import Value

LEAST_RECORDS = 3


@dataclass(frozen=True)
class FoundList:
    rows: Rows
    records: list[Record]
    fields: tuple[Field, ...]
    link: Path | None  # from each record to its item page
    score: float

    def values(self, record: Record, page: Page) -> dict[str, Value]:
        texts = ((field, [found.text for found in field_values(field, page, record)]) for field in self.fields)
        return {field.name: read_value(found, field.type, page.fetched_at).value for field, found in texts}


def find_lists(page: Page, limit: int = 5) -> list[FoundList]:
    """The best first. No two share an element, and a page with no list gives none."""
    found: list[FoundList] = []
    taken: set[Element] = set()
    above_taken: set[Element] = set()
    for points, candidate in _offered(page):
        if len(found) >= limit:
            break
        if any(it in above_taken or not taken.isdisjoint((it, *it.iterancestors())) for it in candidate.firsts):
            continue
        if (listed := _as_list(candidate, points, page)).fields:
            found.append(listed)
            if len(found) < limit:
                parts = {*candidate.firsts, *(part for record in listed.records for part in record.elements)}
                taken |= parts
                above_taken.update(above for part in parts for above in part.iterancestors())
    return found


def list_from_two(page: Page, first: Element, second: Element) -> FoundList | None:
    """The list in which two like elements belong to different records, even if it is a menu or has only them."""
    holder = common_ancestor([first, second])
    names = [set(names_of(element)) for element in (first, second)]
    if holder in (first, second) or first.tag != second.tag or (all(names) and names[0].isdisjoint(names[1])):
        return None
    lines = [set(lineage(element, holder)[:-1]) for element in (first, second)]
    # The two may stand in one row of a grid, whose other rows are further up.
    top = lineage(holder, next(page.root.iter("body")))[:3][-1]
    masses = measure(top)
    for points, candidate, _ in ranked(find_candidates(top, masses, 2), top, masses):
        records = candidate.records()
        places = [next((it for it in records if not line.isdisjoint(it.elements)), None) for line in lines]
        if None not in places and places[0] is not places[1]:
            return _as_list(candidate, points, page)
    own = [lineage(element, holder)[-2] for element in (first, second)]
    if own[0].tag != own[1].tag:
        return None
    return _as_list(Candidate(tuple(holder.iterchildren(str(own[0].tag)))), 0, page)


def _offered(page: Page) -> Iterator[tuple[float, Candidate]]:
    body = next(page.root.iter("body"))
    masses = measure(body)
    subject, is_item = Subject(page, masses), False
    for points, candidate, is_evident in ranked(find_candidates(body, masses, LEAST_RECORDS), body, masses):
        if points <= 0:
            return
        # Once the page has proved to be about one thing, a worse list is no likelier to be what it is for.
        is_item = is_item or (not is_evident and points + subject.doubt(candidate.firsts[0]) <= 0)
        if is_evident or not is_item:
            yield points, candidate


def _as_list(candidate: Candidate, points: float, page: Page) -> FoundList:
    """Its records are those that its rule selects, so what is shown is what a run will get."""
    middle = candidate.firsts[len(candidate.firsts) // 2]
    table = next(middle.iterancestors("table"), None) if middle.tag in ("tr", "td") and candidate.span == 1 else None
    if table is not None and (rows := table_rule(table)) and (records := find_records(rows, page.root)):
        return FoundList(rows, records, *table_columns(records, page), points)
    rows = Rows(rule_for(candidate.firsts), span=candidate.span)
    records = find_records(rows, page.root)
    fields, link = record_columns(records, page) if records else ((), None)
    return FoundList(rows, records, fields, link, points)
