"""The command's lines, kept on disk until their turn comes and nothing can prove them wrong any more."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator

SCHEMA = """
CREATE TABLE line (source INTEGER, json BLOB);
CREATE INDEX line_source ON line (source);
CREATE TABLE trust (shape TEXT, source INTEGER, PRIMARY KEY (shape, source)) WITHOUT ROWID;
"""


class Spool:
    """Sources are numbered from 0, and their lines come out in that order."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # a temporary file, gone when it is closed
        self._database.executescript(SCHEMA)
        self._finished: set[int] = set()
        self._next = 0  # the first source that is not wholly given out
        self._first_trusted: int | None = None

    def close(self) -> None:
        self._database.close()

    def add(self, source: int, lines: Iterable[bytes], trusted_on: Collection[str] = ()) -> None:
        self._database.executemany("INSERT INTO line VALUES (?, ?)", [(source, line) for line in lines])
        if trusted_on:
            trust = [(shape, source) for shape in trusted_on]
            self._database.executemany("INSERT OR IGNORE INTO trust VALUES (?, ?)", trust)
            self._first_trusted = source if self._first_trusted is None else min(source, self._first_trusted)

    def finish(self, source: int) -> None:
        if self._first_trusted is None or source < self._first_trusted:
            self._finished.add(source)

    def certain(self) -> Iterator[bytes]:
        """Takes out the lines whose turn has come, up to the first source that was taken on trust."""
        while self._next in self._finished and self._next != self._first_trusted:
            found = self._database.execute("SELECT json FROM line WHERE source = ? ORDER BY rowid", (self._next,))
            yield from (line for (line,) in found)
            self._database.execute("DELETE FROM line WHERE source = ?", (self._next,))
            self._finished.remove(self._next)
            self._next += 1

    def withdraw(self, shapes: Collection[str]) -> list[int]:
        """Drops the lines of every source that was trusted on one of the shapes, and names those sources."""
        sources: set[int] = set()
        for shape in shapes:
            found = self._database.execute("DELETE FROM trust WHERE shape = ? RETURNING source", (shape,))
            sources.update(source for (source,) in found)
        self._database.executemany("DELETE FROM line WHERE source = ?", [(source,) for source in sources])
        return sorted(sources)

    def rest(self) -> Iterator[bytes]:
        return (line for (line,) in self._database.execute("SELECT json FROM line ORDER BY source, rowid"))
