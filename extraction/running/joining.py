"""A list's row joined with its item page. These functions fetch nothing, so any queue of pages can use them."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

from extraction.pages.page import Page
from extraction.running.visit import Visit
from extraction.specs.apply import Cell
from extraction.specs.format import Field, Spec


class Sourced(NamedTuple):
    cell: Cell
    page: Page  # the one that the value was read on


class HasCell(Protocol):
    @property
    def cell(self) -> Cell: ...


SourcedRow = dict[str, Sourced]
C = TypeVar("C", bound=HasCell)


def all_fields(spec: Spec) -> list[Field]:
    """The list's fields and then the item's. A name that both have is one column."""
    fields = [*spec.fields, *(all_fields(spec.item.spec) if spec.item else ())]
    return list({field.name: field for field in fields}.values())


def sourced_rows(visit: Visit) -> list[SourcedRow]:
    rows = zip(visit.rows, visit.row_pages, strict=True)
    return [{name: Sourced(cell, page) for name, cell in row.items()} for row, page in rows]


def joined(row: dict[str, C], item_rows: Sequence[dict[str, C]]) -> list[dict[str, C]]:
    """A row for each of the item's. A failed item has none, and leaves the list's row as it was.

    Where both have a field, the item's wins unless it is blank: lists cut their texts short.
    """
    return [
        row | {name: value for name, value in item.items() if value.cell.texts or name not in row} for item in item_rows
    ] or [row]
