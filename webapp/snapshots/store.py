"""The engine's pages into the database, and back."""

import functools
import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from typing import cast

import zstandard
from django.db import connection, transaction

from extraction.pages.page import Page, Via
from webapp.administration.limits import require_storage
from webapp.bulk import insert_all
from webapp.projects.models import Project
from webapp.snapshots.models import Asset, Blob, Snapshot

PARSED_PAGES_KEPT = 80
BLOBS_LOCK = 0x676964  # any number that is ours alone


def blob_of(content: bytes) -> Blob:
    packed = zstandard.compress(content, 3)
    return Blob(digest=hashlib.sha256(content).hexdigest(), size=len(packed), packed=packed)


def content_of(digest: str) -> bytes:
    return zstandard.decompress(Blob.objects.values_list("packed", flat=True).get(pk=digest))


def store_pages(project: Project, pages: Sequence[Page], *, pinned: bool = False) -> list[Snapshot]:
    if pages:
        require_storage(project)
    markups = [blob_of(page.markup.encode(errors="replace")) for page in pages]
    snapshots = [
        Snapshot(
            project=project,
            blob=blob,
            url=page.url,
            via=page.via,
            fetched_at=page.fetched_at,
            utc_offset=(page.fetched_at.utcoffset() or timedelta()) // timedelta(minutes=1),
            pinned=pinned,
        )
        for page, blob in zip(pages, markups, strict=True)
    ]
    assets = [
        Asset(snapshot=snapshot, blob=blob_of(asset.body), url=url, mime=asset.mime[:200])
        for page, snapshot in zip(pages, snapshots, strict=True)
        for url, asset in page.assets.items()
    ]
    with transaction.atomic():
        _advisory_lock("pg_advisory_xact_lock_shared")
        Blob.objects.bulk_create([*markups, *(asset.blob for asset in assets)], ignore_conflicts=True)
        insert_all(snapshots)
        Asset.objects.bulk_create(assets)
    return snapshots


def lock_out_writers() -> bool:
    """Until the transaction ends, nobody comes to rely on a blob that is unused now. False if somebody is writing."""
    return _advisory_lock("pg_try_advisory_xact_lock")


def _advisory_lock(function: str) -> bool:
    if connection.vendor != "postgresql":
        return True  # SQLite has one writer at a time
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [BLOBS_LOCK])
        return bool(cursor.fetchone()[0])


def load_page(snapshot: Snapshot) -> Page:
    """The same object for as long as it is in use, so that a click does not parse and index its class again."""
    return _page(snapshot.blob_id, snapshot.url, snapshot.via, snapshot.fetched_at, snapshot.utc_offset)


@functools.lru_cache(PARSED_PAGES_KEPT)
def _page(digest: str, url: str, via: str, fetched_at: datetime, utc_offset: int) -> Page:
    local_time = fetched_at.astimezone(timezone(timedelta(minutes=utc_offset)))
    return Page(content_of(digest).decode(), url, cast(Via, via), local_time)
