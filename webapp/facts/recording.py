"""How a run writes its rows."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from extraction.messages import Message
from extraction.values.types import Value
from webapp.bulk import chunks, insert_all
from webapp.facts.deriving import derive
from webapp.facts.keys import propose_key
from webapp.facts.models import Fact, FactBase, Observation
from webapp.facts.rebuilding import request_rebuild
from webapp.facts.retyping import Retyper, note_types
from webapp.facts.stored import Trace, Values, milliseconds, packed
from webapp.marking.models import SpecVersion
from webapp.runs.models import Run, RunPage

MAX_TITLE = 200


class FactCell(NamedTuple):
    texts: list[str]
    value: Value
    reason: Message | None
    snapshot_id: int | None  # of the page that this value was read on
    nodes: list[int]  # its elements' ids there


class PageRows(NamedTuple):
    """All the rows of one page. A row that was joined with an item page is that page's."""

    page: RunPage  # its id, url, key and first_id are used
    version: SpecVersion
    rows: Sequence[Mapping[str, FactCell]]  # by field name; the fields of an item page that failed are left out
    fetched_at: datetime  # in a run on stored pages, the time of the snapshot
    via: str
    title: str = ""


@transaction.atomic
def record_rows(run: Run, page_rows: Sequence[PageRows]) -> None:
    """A page that is already recorded is skipped. To write it anew, call `forget_rows` first."""
    base = FactBase.locked(run.project_id)
    recorded = {
        page_id
        for some in chunks(it.page.pk for it in page_rows)
        for page_id in run.observations.filter(page_id__in=some, row=0).values_list("page_id", flat=True)
    }
    fresh = list({it.page.pk: it for it in page_rows if it.rows and it.page.pk not in recorded}.values())
    versions = {it.version.pk: it.version for it in fresh}
    note_types(base, [parameter for version in versions.values() for parameter in version.binding.values()])
    retyper = Retyper(base, versions)
    first_ids = {it.page.first_id for it in fresh if it.page.first_id}
    first_urls = dict(RunPage.objects.filter(pk__in=first_ids).values_list("pk", "url"))
    observations: list[Observation] = []
    values: list[Values] = []
    for it in fresh:
        origin = first_urls.get(it.page.first_id or 0, "" if it.page.url else it.page.key)
        own = [_observed(run, it, origin, number) for number in range(len(it.rows))]
        for observation, row in own:
            retyper.bring_in_line(observation, row)
            observation.packed_values = packed(row)
            observations.append(observation)
            values.append(row)
        if it.version.pk not in base.proposed:
            _note_key(base, it.version, [row for _, row in own])
    insert_all(observations)
    if not base.stale:  # otherwise the rebuild comes to them in their turn
        derive(base, observations, values)


def _note_key(base: FactBase, version: SpecVersion, rows: list[Values]) -> None:
    key = propose_key(base, version, rows)
    is_new = key and key not in base.proposed.values()
    base.proposed[version.pk] = key
    base.save(update_fields=["proposed"])
    if is_new and base.project.imported_files.exists():  # their rows can now be told apart in the same way
        request_rebuild(base)


def _observed(run: Run, page_rows: PageRows, origin: str, number: int) -> tuple[Observation, Values]:
    binding = page_rows.version.binding
    cells: dict[int, FactCell] = {}
    for name, cell in page_rows.rows[number].items():
        if name in binding and (cell.value is not None or binding[name] not in cells):
            cells[binding[name]] = cell
    observation = Observation(
        project_id=run.project_id,
        run_id=run.pk,
        page_id=page_rows.page.pk,
        row=number,
        spec_version_id=page_rows.version.pk,
        seen=milliseconds(page_rows.fetched_at),
        url=page_rows.page.url,
        origin=origin,
        title=page_rows.title[:MAX_TITLE].replace("\0", ""),
        via=page_rows.via,
        traces={pk: Trace(cell.texts, cell.snapshot_id, cell.nodes, cell.reason) for pk, cell in cells.items()},
    )
    return observation, {pk: cell.value for pk, cell in cells.items()}


@transaction.atomic
def forget_rows(run: Run, run_page_ids: Collection[int]) -> None:
    """For pages of a run that is going, which are to be read again. The rows that theirs replaced hold once more."""
    FactBase.locked(run.project_id)
    for some in chunks(run_page_ids):
        observations = run.observations.filter(page_id__in=some)
        facts = Fact.objects.filter(observation__in=observations)
        Fact.objects.filter(pk__in=facts.values("previous_id")).update(ended=None, void=False)
        facts.delete()
        observations.delete()
