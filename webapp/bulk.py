"""Many rows at once. `bulk_create` spends longer on those that a run makes for a page than the fetch does."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

T = TypeVar("T")
IDS_A_QUERY = 900
VALUES_A_STATEMENT = 30_000  # SQLite takes 32,766
PLAIN_FIELDS = (models.CharField, models.TextField, models.IntegerField, models.BooleanField, models.ForeignKey)


def chunks(things: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(things)
    return iter(lambda: list(islice(rest, IDS_A_QUERY)), [])


def insert_all(objects: Sequence[models.Model]) -> None:
    """Gives them their ids. They must be of one model, with every value set: `pre_save` is not called."""
    if not objects:
        return
    database, meta = connections[DEFAULT_DB_ALIAS], objects[0]._meta
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    read = attrgetter(*(field.attname for field in fields))
    adapted = [(place, field) for place, field in enumerate(fields) if not isinstance(field, PLAIN_FIELDS)]
    names, slots = ", ".join(f'"{field.column}"' for field in fields), f"({', '.join(['%s'] * len(fields))})"
    size = VALUES_A_STATEMENT // len(fields)
    with database.cursor() as cursor:
        for start in range(0, len(objects), size):
            some = objects[start : start + size]
            values: list[Any] = []
            for row in map(list, map(read, some)):
                for place, field in adapted:
                    if row[place] is not None:
                        row[place] = field.get_db_prep_value(row[place], database)
                values += row
            rows = ", ".join([slots] * len(some))
            cursor.execute(f'INSERT INTO "{meta.db_table}" ({names}) VALUES {rows} RETURNING id', values)
            for instance, (pk,) in zip(some, sorted(cursor.fetchall()), strict=True):
                instance.pk, instance._state.adding, instance._state.db = pk, False, DEFAULT_DB_ALIAS
