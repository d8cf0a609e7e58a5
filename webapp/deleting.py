from typing import Any

from django.db.models import QuerySet

AT_ONCE = 2000


def delete_in_parts(rows: QuerySet[Any]) -> None:
    """For many rows: little is held in memory, and other writers get their turn between the transactions."""
    while ids := list(rows.order_by().values_list("pk", flat=True)[:AT_ONCE]):
        rows.model._base_manager.filter(pk__in=ids).only("pk").delete()
