"""The lines of `gid extract`, and where they go: standard output, a JSON Lines file, or an export."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import click
import msgspec

from extraction.cli.answers import JSON, Answers
from extraction.messages import Message
from extraction.running.joining import SourcedRow
from extraction.specs.format import Field
from extraction.values.types import Kind, Value

_DECODER = msgspec.json.Decoder(float_hook=Decimal)


def row_line(source: str, names: Sequence[str], row: SourcedRow) -> bytes:
    line: dict[str, object] = {
        "source": source,
        "text": {name: row[name].cell.texts if name in row else [] for name in names},
        "values": {name: row[name].cell.value if name in row else None for name in names},
    }
    pages = {page.url: page.via for _, page in row.values() if page.via != "file"}
    return JSON.encode(line | {"fetched": pages} if pages else line)


def error_line(source: str, reason: Message) -> bytes:
    return JSON.encode({"source": source, "error": str(reason)})


class Output(Answers):
    """Standard output."""

    def give_lines(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            self._give_line(line)
            sys.stdout.flush()

    def finish(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            self._give_line(line)

    def show_progress(self, pages: int) -> None:
        if sys.stderr.isatty():
            click.echo(f"{pages} pages\r", err=True, nl=False)

    def _give_line(self, line: bytes) -> None:
        answer = _DECODER.decode(line)
        self.fail(answer["source"], answer["error"]) if "error" in answer else self.give(answer)


class FileOutput(Output):
    """Failures also go to standard error, where the user is looking."""

    def fail(self, source: str, error: object) -> None:
        click.echo(f"{source}: {error}", err=True)
        super().fail(source, error)


class LinesFile(FileOutput):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__()
        self._file = file

    def give(self, answer: Mapping[str, object]) -> None:
        self._file.write(JSON.encode(answer) + b"\n")


class Export(FileOutput):
    """Written in one go at the end, straight from the spool."""

    def __init__(self, path: Path, fields: Sequence[Field]) -> None:
        super().__init__()
        self._path, self._fields = path, fields

    def give(self, answer: Mapping[str, object]) -> None:
        """A table has no place for an error."""

    def give_lines(self, lines: Iterable[bytes]) -> None:
        """Left untaken, they stay in the spool."""

    def finish(self, lines: Iterable[bytes]) -> None:
        from extraction.exports import Column, Table, write_export

        columns = [*(Column(field.name, field.type) for field in self._fields), Column("source")]
        rows = self._rows(lines)
        first = list(islice(rows, 1))
        if not first and self.failed:
            click.echo(f"Nothing was extracted, so {self._path} was not written.", err=True)
            return
        for note in write_export(self._path, Table(columns, chain(first, rows))):
            click.echo(str(note), err=True)

    def _rows(self, lines: Iterable[bytes]) -> Iterator[list[Value]]:
        for answer in map(_DECODER.decode, lines):
            if "error" in answer:
                self.fail(answer["source"], answer["error"])
            else:
                yield [*(_typed(answer["values"][field.name], field) for field in self._fields), answer["source"]]


def _typed(value: Any, field: Field) -> Value:
    """JSON has no dates."""
    if isinstance(value, str) and field.type.kind in (Kind.DATE, Kind.DATETIME):
        return datetime.fromisoformat(value) if "T" in value else date.fromisoformat(value)
    typed: Value = value
    return typed
