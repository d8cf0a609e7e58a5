"""A row apart from its page's tree, so that it can wait in the database for its item page."""

from datetime import datetime

import msgspec


class KeptCell(msgspec.Struct, frozen=True, array_like=True):
    texts: list[str]
    snapshot_id: int
    nodes: list[int]
    fetched_at: datetime


KeptRow = dict[str, KeptCell]
