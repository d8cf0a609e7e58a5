"""The bytes of a dBASE III file."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from extraction.exports.dbf.layout import MAX_FILE_BYTES, Field
from extraction.exports.dbf.text import CodePage
from extraction.messages import GidError, say

_DBASE_III = 0x03
_LOGICAL = {b"true": b"T", b"false": b"F", b"": b" "}


class Records:
    def __init__(self, file: BinaryIO, fields: list[Field]) -> None:
        self.count = 0
        self._file = file
        self._template = b" " + b"".join(
            b"%%%ds" % (field.width if field.type == "N" else -field.width) for field in fields
        )

    def add(self, rows: Iterable[tuple[bytes, ...]]) -> None:
        records = [self._template % row for row in rows]
        self.count += len(records)
        self._file.write(b"".join(records))
        if self._file.tell() >= MAX_FILE_BYTES:
            raise GidError(say("A DBF file holds at most 2 GB. Filter the table, or export it as CSV or SQLite."))


@contextmanager
def dbf_file(path: Path, fields: list[Field], code_page: CodePage) -> Iterator[Records]:
    with path.open("wb") as file:
        file.write(_header(fields, 0, code_page))
        records = Records(file, fields)
        yield records
        file.write(b"\x1a")
        file.seek(0)
        file.write(_header(fields, records.count, code_page))
    path.with_suffix(".cpg").write_text(code_page.cpg)


def spelled(field: Field, cells: Sequence[bytes]) -> Sequence[bytes]:
    """From the text of values to what a field of this type holds."""
    if field.type == "D":
        return [cell.replace(b"-", b"") for cell in cells]
    if field.type == "L":
        return [_LOGICAL[cell] for cell in cells]
    if field.decimals:
        parts = (cell.partition(b".") for cell in cells)
        return [whole and whole + b"." + fraction.ljust(field.decimals, b"0") for whole, _, fraction in parts]
    return cells


def _header(fields: list[Field], count: int, code_page: CodePage) -> bytes:
    today = datetime.now(UTC)
    start = struct.pack(
        "<4BIHH17xB2x",
        *(_DBASE_III, today.year - 1900, today.month, today.day),
        *(count, 32 * (len(fields) + 1) + 1, sum(field.width for field in fields) + 1),
        code_page.language_byte,
    )
    entries = (
        struct.pack("<11sc4xBB14x", field.name.encode(), field.type.encode(), field.width, field.decimals)
        for field in fields
    )
    return start + b"".join(entries) + b"\r"
