"""What the spec gives now: on the page in front of the user, and on the other pages of its class."""

from dataclasses import dataclass

from extraction.learning.review import review
from extraction.messages import Message
from extraction.specs.apply import Cell, Row, apply_spec
from extraction.specs.format import Field
from extraction.specs.rows import records_on
from webapp.marking.bench import Bench
from webapp.pages.models import ProjectPage
from webapp.parameters.models import Parameter

ROWS_SHOWN = 40  # shared between the pages
LEAST_ROWS_A_PAGE = 3
ROWS_READ = 300  # of a page, so that a click on a long table is answered at once
VALUES_HIGHLIGHTED = 300


@dataclass
class Slot:
    parameter: Parameter
    field: Field | None
    cells: list[Cell]  # on this page, one for each row that has a value
    nodes: list[tuple[int, str]]  # to highlight, each with its text
    pages_filled: int
    problem: Message | None


@dataclass
class PageRows:
    entry: ProjectPage
    rows: list[list[Cell]]
    row_count: int
    doubt: Message | None


@dataclass
class Preview:
    slots: list[Slot]
    pages: list[PageRows]  # this page, then the most doubtful first

    @property
    def columns(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.field]

    @property
    def article(self) -> Slot | None:
        return next((slot for slot in self.slots if slot.field and slot.field.is_article), None)

    @property
    def doubtful(self) -> PageRows | None:
        return next((it for it in self.pages[1:] if it.doubt), None)


def preview(bench: Bench) -> Preview:
    spec, here = bench.derived.spec, bench.entry
    entries = {page: entry for entry, page in bench.pages.items()} | {bench.page: here}
    reviewed = sorted(review(spec, list(entries), ROWS_READ).pages, key=lambda it: it.page is not bench.page)
    pages = [
        PageRows(
            entries[it.page],
            [list(row.values()) for row in it.rows[: max(ROWS_SHOWN // len(reviewed), LEAST_ROWS_A_PAGE)]],
            len(records_on(it.page, spec.rows) if spec.rows and len(it.rows) == ROWS_READ else it.rows),
            None if entries[it.page].snapshot_id in bench.lesson.checked else it.reason,
        )
        for it in reviewed
    ]
    all_rows = [it.rows for it in reviewed]
    return Preview([_slot(bench, parameter, all_rows) for parameter in bench.parameters.values()], pages)


def slots_here(bench: Bench) -> list[Slot]:
    """Without the cost of reading the other pages."""
    rows = apply_spec(bench.derived.spec, bench.page, ROWS_READ)
    return [_slot(bench, parameter, [rows]) for parameter in bench.parameters.values()]


def _slot(bench: Bench, parameter: Parameter, all_rows: list[list[Row]]) -> Slot:
    name = parameter.name
    field = next((it for it in bench.derived.spec.fields if it.name == name), None)
    if field is None:
        return Slot(parameter, None, [], [], 0, bench.derived.problems.get(name))
    cells = [row[name] for row in all_rows[0][: None if field.in_row else 1] if row[name].texts]
    found = [pair for cell in cells for pair in zip(cell.elements, cell.texts, strict=True)]
    found = [] if field.is_article else found  # it would light up the whole page
    nodes = [(bench.page.node_ids[element], text[:200]) for element, text in found[:VALUES_HIGHLIGHTED]]
    filled = sum(any(row[name].texts for row in rows) for rows in all_rows)
    return Slot(parameter, field, cells, nodes, filled, bench.derived.problems.get(name))
