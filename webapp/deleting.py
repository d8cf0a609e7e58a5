from typing import Any

from django.db.models import QuerySet

AT_ONCE = 2000


def delete_in_parts(rows: QuerySet[Any]) -> None:
    """For many rows: only their ids are held in memory, and other writers get their turn between the transactions."""
    ids = list(rows.order_by("pk").values_list("pk", flat=True).iterator())
    for start in range(0, len(ids), AT_ONCE):
        rows.model._base_manager.filter(pk__in=ids[start : start + AT_ONCE]).only("pk").delete()
