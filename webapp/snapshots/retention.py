"""Old pages make room. Facts never expire, and nor do the pages that can be marked."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from webapp.deleting import delete_in_parts
from webapp.runs.expiry import expire_page_lists
from webapp.runs.models import Run, RunPage
from webapp.snapshots.models import Asset, Blob, Snapshot
from webapp.snapshots.store import lock_out_writers

AT_ONCE = 500  # a short transaction lets runs write in between


def tidy_store() -> None:
    expire_page_lists()
    expire_snapshots()
    collect_blobs()


def expire_snapshots() -> None:
    """The pages of a project's latest run stay, however old, so the current facts can always show theirs."""
    if not settings.SNAPSHOT_DAYS:
        return
    read_since = Run.objects.filter(
        project=OuterRef("run__project"), pk__gt=OuterRef("run"), on_stored_pages=False, finished_at__isnull=False
    ).exclude(extracted=0)
    still_needed = RunPage.objects.filter(~Exists(read_since), snapshot=OuterRef("pk"))
    old = Snapshot.objects.filter(pinned=False, fetched_at__lt=timezone.now() - timedelta(days=settings.SNAPSHOT_DAYS))
    delete_in_parts(old.filter(~Exists(still_needed)))


def collect_blobs() -> None:
    unused = Blob.objects.filter(
        ~Exists(Snapshot.objects.filter(blob=OuterRef("pk"))), ~Exists(Asset.objects.filter(blob=OuterRef("pk")))
    )
    last = ""
    while digests := list(unused.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)[:AT_ONCE]):
        with transaction.atomic():
            if not lock_out_writers():
                return  # until the next round
            unused.filter(pk__in=digests).only("pk").delete()
        last = digests[-1]
