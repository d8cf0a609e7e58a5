"""A page's rows become facts. A row with an item link waits for that page, and the joined row is the item page's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.db.models import Q

from extraction.running.joining import all_fields, joined
from webapp.bulk import chunks, insert_all
from webapp.runs.cells import KeptRow, packed, unpacked
from webapp.runs.models import Link, Run, RunPage, RunPart
from webapp.runs.outcomes import Record
from webapp.runs.recording import replace_facts
from webapp.runs.stored import read_stored, stored_states
from webapp.runs.table import admit, page_at, save_outcomes

Readings = Mapping[RunPage, Sequence[Record]]


class Publisher:
    def __init__(self, parts: Mapping[int, RunPart]) -> None:
        self._parts = parts
        self._types = {
            part.pk: {field.name: field.type for field in all_fields(part.spec_version.spec)} for part in parts.values()
        }

    def publish(self, run: Run, readings: Readings) -> None:
        """Replaces whatever these pages gave before, and saves them."""
        list_rows = self._list_rows([page for page in readings if page.depth and page.state != RunPage.State.PENDING])
        whole = {page: _joined(page, own, list_rows) if page.depth else own for page, own in readings.items()}
        own_rows, links = _sorted_out(run, whole)
        replace_facts(run, self._parts, own_rows)
        save_outcomes(list(readings))
        sources = [page.pk for page in readings if self._parts[page.part_id].spec_at(page.depth).item]
        for item_ids in chunks(_relink(sources, links)):
            self._join_again(run, item_ids)

    def _list_rows(self, items: Sequence[RunPage]) -> dict[int, list[KeptRow]]:
        part_of = {page.head_id: page.part_id for page in items}
        rows = defaultdict(list)
        for ids in chunks(part_of):
            for item_id, row in Link.objects.filter(item_id__in=ids).order_by("id").values_list("item_id", "row"):
                rows[item_id].append(unpacked(row, self._types[part_of[item_id]]))
        return rows

    def _join_again(self, run: Run, item_ids: list[int]) -> None:
        """Items that had ended before their lists changed are read from their snapshots, not fetched again."""
        found = RunPage.objects.filter(Q(pk__in=item_ids) | Q(first_id__in=item_ids)).order_by()
        if ended := list(found.exclude(state=RunPage.State.PENDING)):
            self.publish(run, {page: self._stored_records(page) for page in ended})

    def _stored_records(self, page: RunPage) -> list[Record]:
        if page.state != RunPage.State.EXTRACTED:
            return []
        return read_stored(page, self._parts[page.part_id].spec_at(page.depth), stored_states(page)).records


def _joined(page: RunPage, own: Sequence[Record], list_rows: Mapping[int, list[KeptRow]]) -> list[Record]:
    """Lists that say the same of an item give it once. Only its first page stands in for a failed item."""
    if page.state == RunPage.State.PENDING or (page.first_id and not own):
        return []
    item_urls = [record.item_url for record in own] or [None]
    distinct: dict[str, Iterable[Record]] = {}
    for list_row in list_rows.get(page.head_id, ()):
        rows = joined(list_row, [record.row for record in own])
        content = repr([[value.cell.texts for value in row.values()] for row in rows])
        distinct.setdefault(content, map(Record, rows, item_urls))
    return [record for records in distinct.values() for record in records]


def _sorted_out(run: Run, readings: Readings) -> tuple[dict[RunPage, list[KeptRow]], list[Link]]:
    """The rows that are whole, by page, and the links for those that have an item page to wait for."""
    wanted = [
        page_at(page, url, depth=page.depth + 1) for page, records in readings.items() for _, url in records if url
    ]
    items = iter(admit(run, wanted))
    whole: dict[RunPage, list[KeptRow]] = {page: [] for page in readings}
    links = []
    for page, records in readings.items():
        for row, url in records:
            if url and (item := next(items)):
                links.append(Link(run_id=run.pk, source_id=page.pk, item_id=item.pk, row=packed(row)))
            else:
                whole[page].append(row)
    return whole, links


def _relink(source_ids: Sequence[int], links: Sequence[Link]) -> set[int]:
    """Gives the items whose links have changed."""
    item_ids = {link.item_id for link in links}
    for ids in chunks(source_ids):
        old = Link.objects.filter(source_id__in=ids)
        item_ids.update(old.values_list("item_id", flat=True))
        old.delete()
    insert_all(links)
    return item_ids
