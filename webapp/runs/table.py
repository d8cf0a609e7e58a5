"""A run's pages, added and saved in bulk. Everything here needs the run locked."""

from collections.abc import Sequence
from typing import Any

from django.db import connection

from extraction.pages.page import site_of
from webapp.administration.limits import most_pages
from webapp.bulk import chunks, insert_all
from webapp.pages.models import key_of
from webapp.runs.models import Run, RunPage, RunPart

OUTCOME = (
    "state", "reason", "via", "why", "stop", "trusted_on", "validators", "snapshot", "earlier_snapshots", "row_count",
    "shift_id",
)  # fmt: skip


def page_at(source: RunPage, url: str, **details: Any) -> RunPage:
    """A page that `source` leads to."""
    return RunPage(run_id=source.run_id, part_id=source.part_id, url=url, key=key_of(url), site=_site(url), **details)


def add_first_pages(part: RunPart, pages: Sequence[tuple[str, str, int | None]]) -> None:
    """By address, key and snapshot. No model is made for each, since SQLite's other writers are waiting."""
    blank = RunPage(run_id=part.run_id, part_id=part.pk)
    own = ("url", "key", "site", "snapshot_id")
    others = [field for field in RunPage._meta.concrete_fields if field.attname not in (*own, "id")]
    same = [field.get_prep_value(getattr(blank, field.attname)) for field in others]
    columns = [f'"{name}"' for name in (*own, *(field.column for field in others))]
    rows = [(url, key, _site(url), None if url else snapshot_id, *same) for url, key, snapshot_id in pages]
    with connection.cursor() as cursor:
        marks = ", ".join(["%s"] * len(columns))
        cursor.executemany(f"INSERT INTO {RunPage._meta.db_table} ({', '.join(columns)}) VALUES ({marks})", rows)


def _site(url: str) -> str:
    return site_of(url)[:300]


def admit(run: Run, wanted: Sequence[RunPage]) -> list[RunPage | None]:
    """For each, the run's page at that address: the one that it had, or the new one, or None past the limit."""
    known = {
        (page.key, page.part_id, page.depth): page
        for keys in chunks({page.key for page in wanted})
        for page in run.pages.filter(key__in=keys).order_by()
    }
    new: list[RunPage] = []
    limit = most_pages(run.project) if wanted else 0
    for page in wanted:
        if (identity := (page.key, page.part_id, page.depth)) in known:
            continue
        if run.page_count + len(new) >= limit:
            run.is_cut_short = True
            break
        known[identity] = page
        new.append(page)
    insert_all(new)
    run.pending += len(new)
    return [known.get((page.key, page.part_id, page.depth)) for page in wanted]


def save_outcomes(pages: Sequence[RunPage]) -> None:
    """`bulk_update` would take longer than fetching the pages did."""
    fields = [field for field in RunPage._meta.concrete_fields if field.name in OUTCOME]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    values = [[*(field.get_prep_value(getattr(page, field.attname)) for field in fields), page.pk] for page in pages]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {RunPage._meta.db_table} SET {columns} WHERE id = %s", values)
