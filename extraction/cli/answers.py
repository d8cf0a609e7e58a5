"""A command's answers: JSON Lines in a pipe, a table on a terminal."""

import io
import sys
from collections.abc import Mapping
from types import TracebackType
from typing import Self

import click
import msgspec

JSON = msgspec.json.Encoder(decimal_format="number")
_CELL_CHARACTERS = 1000
_CUT = "… [cut: redirect the output to get it whole]"


class Answers:
    """Use it in a `with` block: on leaving, the exit status becomes 1 if any source failed."""

    def __init__(self) -> None:
        self.failed = False
        self.on_terminal = sys.stdout.isatty()
        self._table: list[Mapping[str, object]] = []

    def give(self, answer: Mapping[str, object]) -> None:
        if self.on_terminal:
            self._table.append(answer)
        else:
            sys.stdout.buffer.write(JSON.encode(answer) + b"\n")

    def fail(self, source: str, error: object) -> None:
        self.failed = True
        self.give({"source": source, "error": str(error)})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        if self._table:
            _print_table(self._table)
        sys.stdout.flush()
        if self.failed and error is None:
            raise click.exceptions.Exit(1)


def _print_table(answers: list[Mapping[str, object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    rows = [_flat(answer) for answer in answers]
    names = list(dict.fromkeys(name for row in rows for name in row))
    table = Table(*(Column(Text(name), overflow="fold") for name in names))
    for row in rows:
        cells = (_cell(row.get(name)) for name in names)
        table.add_row(*(Text(it if len(it) <= _CELL_CHARACTERS else it[:_CELL_CHARACTERS] + _CUT) for it in cells))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal in an older encoding lacks some letters
    Console().print(table)


def _flat(answer: Mapping[str, object]) -> dict[str, object]:
    """Nested keys become columns; of `text` and `values`, the later one shows."""
    flat: dict[str, object] = {}
    for name, value in answer.items():
        flat.update(value if isinstance(value, Mapping) else {name: value})
    return flat


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):
        return "; ".join(map(_cell, value))
    # Scraped text must not reach the terminal as escape sequences.
    return "" if value is None else "".join(char if char.isprintable() else " " for char in str(value))
