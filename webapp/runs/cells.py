"""A row apart from its page's tree, so that it can wait for its item page, in memory or in the database."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

import msgspec

from extraction.specs.apply import Cell
from extraction.values.reading import read_value
from extraction.values.types import ValueType


class Origin(msgspec.Struct, array_like=True):
    """The page that a value was read on."""

    url: str
    via: str
    fetched_at: datetime
    title: str
    snapshot_id: int = 0  # known once the page is stored


class KeptCell(NamedTuple):
    cell: Cell  # without its elements
    nodes: list[int]
    origin: Origin


class PackedCell(msgspec.Struct, array_like=True):
    """JSON would blur the value's type, so the value is read again from its texts."""

    texts: list[str]
    nodes: list[int]
    origin: Origin


KeptRow = dict[str, KeptCell]
PackedRow = dict[str, PackedCell]


def packed(row: KeptRow) -> PackedRow:
    return {name: PackedCell(cell.texts, nodes, origin) for name, (cell, nodes, origin) in row.items()}


def unpacked(row: PackedRow, types: Mapping[str, ValueType]) -> KeptRow:
    return {name: _kept(cell, types[name]) for name, cell in row.items()}


def _kept(cell: PackedCell, type: ValueType) -> KeptCell:
    value, reason = read_value(cell.texts, type, cell.origin.fetched_at)
    return KeptCell(Cell(cell.texts, value, reason, []), cell.nodes, cell.origin)
