"""A table as dBASE III files. The rows are spooled to disk while they are measured, and then written."""

import marshal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from extraction.exports.dbf.layout import Field, Layout, Measure, lay_out
from extraction.exports.dbf.names import NAME_LENGTH, ROW_KEY, field_names
from extraction.exports.dbf.records import dbf_file, spelled
from extraction.exports.dbf.text import FIELD_BYTES, CodePage, encoded, pieces
from extraction.exports.table import Column, Table, as_text, batches
from extraction.messages import Message, say

PARAMS_FILE = "PARAMS.DBF"
OVERFLOW_SUFFIX = "_more"
_SHOWN_CHARACTERS = 20

Batch = list[list[bytes]]  # some hundreds of rows, column by column


def overflow_path(path: Path) -> Path:
    return path.with_stem(path.stem + OVERFLOW_SUFFIX)


def write_dbf(table: Table, path: Path, code_page: CodePage) -> list[Message]:
    """Writes `path`, the second file if the record's limit calls for one, and a `.cpg` for each."""
    names = field_names(column.name for column in table.columns)
    measures = [Measure(name, column.type.kind) for name, column in zip(names, table.columns, strict=True)]
    replaced: set[str] = set()
    rows = 0
    with TemporaryFile() as spool:
        for batch in batches(table.rows):
            rows += len(batch)
            columns = []
            for measure, values in zip(measures, zip(*batch, strict=True), strict=True):
                columns.append(encoded(list(map(as_text, values)), code_page.codec, replaced))
                measure.add(values, columns[-1], code_page.codec)
            data = marshal.dumps(columns, 2)  # the last version that spends no time looking for repeated objects
            spool.write(len(data).to_bytes(8) + data)
        layout = lay_out(measures, rows)
        _write_files(_unspooled(spool), measures, layout, path, code_page)
    return [*_layout_notes(table.columns, measures, layout, path), *_character_notes(replaced, code_page)]


def write_params(columns: Sequence[Column], folder: Path, code_page: CodePage) -> None:
    """The domain model: which full name, type and unit stand behind each field."""
    names = field_names(column.name for column in columns)
    rows = [(name, full, type_.kind.value, type_.unit) for name, (full, type_) in zip(names, columns, strict=True)]
    write_dbf(
        Table([Column(name) for name in ("FIELD", "NAME", "TYPE", "UNIT")], rows), folder / PARAMS_FILE, code_page
    )


def _unspooled(spool: BinaryIO) -> Iterator[Batch]:
    spool.seek(0)
    while size := int.from_bytes(spool.read(8)):
        yield marshal.loads(spool.read(size))


def _write_files(
    spooled: Iterator[Batch], measures: list[Measure], layout: Layout, path: Path, code_page: CodePage
) -> None:
    with ExitStack() as files:
        main = files.enter_context(dbf_file(path, layout.fields, code_page))
        if layout.key:
            fields = [
                layout.key,
                Field("FIELD", "C", NAME_LENGTH),
                Field("PART", "N", 7),
                Field("TEXT", "C", FIELD_BYTES),
            ]
            more = files.enter_context(dbf_file(overflow_path(path), fields, code_page))
        for batch in spooled:
            keys = [b"%d" % (main.count + line + 1) for line in range(len(batch[0]))] if layout.key else []
            columns: list[Sequence[bytes]] = [keys] if layout.key else []
            for measure, kept, cells in zip(measures, layout.kept, batch, strict=True):
                if len(kept) == len(measure.widths) == 1:
                    columns.append(spelled(kept[0], cells))
                    continue
                split = [pieces(cell, code_page.codec) for cell in cells]
                heads = zip_longest(kept, *(parts[: len(kept)] for parts in split), fillvalue=b"")
                columns.extend(head[1:] for head in heads)  # type: ignore[misc]
                if layout.key:
                    more.add(_left_over(measure.name, keys, split, len(kept)))
            main.add(zip(*columns, strict=True))


def _left_over(name: str, keys: list[bytes], split: list[list[bytes]], kept: int) -> Iterator[tuple[bytes, ...]]:
    for key, parts in zip(keys, split, strict=True):
        for number, part in enumerate(parts[kept:], kept + 1):
            if part:
                yield key, name.encode(), b"%d" % number, part


def _layout_notes(columns: Sequence[Column], measures: list[Measure], layout: Layout, path: Path) -> Iterator[Message]:
    for column, measure, kept in zip(columns, measures, layout.kept, strict=True):
        if len(kept) > 1:
            fields = ", ".join(field.name for field in kept)
            yield say("Long text of “%(name)s” is split over the fields %(fields)s.", name=column.name, fields=fields)
        if kept and kept[0].type == "C" and (measure.numeric or len(measure.types) > 1):
            yield say("“%(name)s” is stored as text, since no other DBF type holds all its values.", name=column.name)
    if layout.key:
        yield say(
            "What does not fit into a DBF record is in %(file)s, keyed by %(key)s.",
            file=overflow_path(path).name,
            key=ROW_KEY,
        )


def _character_notes(replaced: set[str], code_page: CodePage) -> Iterator[Message]:
    if "₽" in replaced:
        yield say("The sign ₽ is written as “руб.”.")
    if others := sorted(replaced - {"₽"}):
        shown = (char if char.isprintable() else f"U+{ord(char):04X}" for char in others[:_SHOWN_CHARACTERS])
        yield say(
            "Characters that code page %(page)s lacks are written as &#NNN; codes: %(characters)s.",
            page=code_page.cpg,
            characters=" ".join(shown),
        )
