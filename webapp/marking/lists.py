"""The lists that the annotator offers on a page, and the links of their records."""

import functools
from dataclasses import dataclass

from extraction.learning.learn import learn
from extraction.learning.marks import Example, Mark, Marking
from extraction.pages.page import Page
from extraction.pages.structured import TREE_CLASS
from extraction.pages.tree import Element
from extraction.records.discovery import FoundList, find_lists
from extraction.records.paging import find_paging
from extraction.specs.apply import apply_spec, select
from extraction.specs.format import Paging, Path, Spec
from extraction.specs.rows import records_on

RECORDS_OUTLINED = 200
LEAST_COLUMNS = 3  # a row of tags or authors has only a text and a link


@dataclass
class Offer:
    found: FoundList
    nodes: list[int]


@functools.lru_cache(16)
def lists_on(page: Page) -> list[FoundList]:
    return find_lists(page)


@functools.lru_cache(16)
def paging_on(page: Page) -> Paging | None:
    return find_paging(page)


def is_data_list(page: Page) -> bool:
    """JSON, XML or a feed that holds records. Its keys are the parameters, and reading it as prose only misleads."""
    return page.root.find(f"body[@class='{TREE_CLASS}']") is not None and bool(lists_on(page))


def is_squeezed(spec: Spec, page: Page) -> bool:
    """Whether the spec would make one row of a front page: its heading, and a value of every record in one cell."""
    found = next(iter(lists_on(page)), None)
    if spec.rows or found is None or found.link is None or sum(not it.many for it in spec.fields) > 1:
        return False
    taken = {element for row in apply_spec(spec, page) for cell in row.values() for element in cell.elements}
    reached = [it for it in found.records if any(not taken.isdisjoint(part.iter()) for part in it.elements)]
    return len(found.fields) >= LEAST_COLUMNS and 2 * len(reached) > len(found.records)


def offers(page: Page) -> list[Offer]:
    return [
        Offer(found, [page.node_ids[it] for record in found.records[:RECORDS_OUTLINED] for it in record.elements])
        for found in lists_on(page)
    ]


def item_link(spec: Spec, page: Page, node: int | None) -> Path | None:
    """The link at `node`, or else the one that the list was found with, or else the first in a record."""
    if spec.rows is None:
        return None
    if node is None:
        if link := next((found.link for found in lists_on(page) if found.rows == spec.rows and found.link), None):
            return link
        links = record_links(spec, page)
    else:
        links = [it for element in page.nodes[node : node + 1] for it in (element, *element.iterancestors("a"))]
    for link_element in [it for it in links if it.get("href")][:1]:
        example = Example(page, {"link": Marking((Mark(page.node_ids[link_element], "href"),))})
        for field in learn([example], [], spec.rows).spec.fields:
            if field.in_row and field.paths:
                return field.paths[0]
    return None


def record_links(spec: Spec, page: Page) -> list[Element]:
    """Those of the first record."""
    records = records_on(page, spec.rows)[:1] if spec.rows else []
    return [it for record in records for part in record.elements for it in part.iter("a") if it.get("href")]


def item_urls(spec: Spec, link: Path, page: Page) -> list[str]:
    records = records_on(page, spec.rows) if spec.rows else []
    starts = (record.cell(link.column) if link.column else record.elements[0] for record in records)
    found = (it.text for start in starts if start is not None for it in select(link, start, page)[:1])
    return list(dict.fromkeys(url for url in found if url.startswith("http")))
