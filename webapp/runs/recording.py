"""A run's rows handed to the fact base."""

from collections.abc import Mapping

from webapp.facts.recording import FactCell, PageRows, forget_rows, record_rows
from webapp.runs.cells import KeptRow
from webapp.runs.models import Run, RunPage, RunPart


def replace_facts(run: Run, parts: Mapping[int, RunPart], rows: Mapping[RunPage, list[KeptRow]]) -> None:
    if rewritten := [page.pk for page in rows if page.row_count]:
        forget_rows(run, rewritten)
    for page, own in rows.items():
        run.row_count += len(own) - page.row_count
        page.row_count = len(own)
    if filled := [_page_rows(page, parts[page.part_id], own) for page, own in rows.items() if own]:
        record_rows(run, filled)


def _page_rows(page: RunPage, part: RunPart, rows: list[KeptRow]) -> PageRows:
    # An item page is fetched after its list, so this is the page itself, unless it failed.
    latest = max((value.origin for value in rows[0].values()), key=lambda origin: origin.fetched_at)
    cells = [
        {
            name: FactCell(cell.texts, cell.value, cell.reason, origin.snapshot_id, nodes)
            for name, (cell, nodes, origin) in row.items()
        }
        for row in rows
    ]
    return PageRows(page, part.spec_version, cells, latest.fetched_at, latest.via, latest.title)
