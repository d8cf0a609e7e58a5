"""What became of a page, with the trees let go: hundreds of these wait in memory for the next write."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction.fetching.response import Validators
from extraction.messages import Message
from extraction.pages.page import Page
from extraction.running.paging import Advance, Trail, advance
from extraction.running.visit import Visit
from extraction.specs.apply import Cell
from extraction.specs.format import Spec
from webapp.runs.cells import KeptCell, KeptRow, Origin
from webapp.runs.models import RunPage


class Record(NamedTuple):
    row: KeptRow
    item_url: str | None


@dataclass(slots=True)
class Outcome:
    page: RunPage
    state: str
    reason: Message | None = None
    records: list[Record] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)  # several if paging in the browser replaced the records
    unstored: list[Page] = field(default_factory=list)  # one for each origin, unless they are stored already
    step: Advance | None = None
    why: Message | None = None
    trusted_on: str = ""
    validators: Validators | None = None


def outcome_of(page: RunPage, spec: Spec, visit: Visit, stored: Mapping[Page, int] | None = None) -> Outcome:
    """`stored` gives the snapshot of each page, if the visit read those."""
    if visit.page is None:
        return Outcome(page, visit.state, visit.reason)
    shown = [*dict.fromkeys(it for it in visit.row_pages if it is not visit.page), visit.page]
    title = _title(visit)
    origins = {it: Origin(it.url, it.via, it.fetched_at, title, stored[it] if stored else 0) for it in shown}
    step = advance(spec, page.trail or Trail(), visit)
    outcome = Outcome(page, visit.state, visit.reason, origins=list(origins.values()), step=step, why=visit.why)
    outcome.unstored = [] if stored else [Page(it.markup, it.url, it.via, it.fetched_at) for it in shown]
    outcome.trusted_on, outcome.validators = visit.trusted_on or "", visit.validators
    if step.is_repeat and step.stop:
        outcome.state, outcome.reason = RunPage.State.EMPTY, visit.reason or step.stop.message
        return outcome
    for row, source, item_url in zip(visit.rows, visit.row_pages, visit.item_urls, strict=True):
        node_ids = None if visit.trusted_on else source.node_ids  # a trusted page was read from a trimmed copy
        cells = {
            name: KeptCell(
                Cell(cell.texts, cell.value, cell.reason, []),
                [node_ids[element] for element in cell.elements] if node_ids else [],
                origins[source],
            )
            for name, cell in row.items()
        }
        outcome.records.append(Record(cells, item_url))
    return outcome


def _title(visit: Visit) -> str:
    """From the tree that the values were read on: parsing the whole page for it would halve a run's speed."""
    element = next((it for row in visit.rows for cell in row.values() for it in cell.elements), None)
    if element is None:
        return ""
    read = Page("")
    read.root = element.getroottree().getroot()
    return read.title
