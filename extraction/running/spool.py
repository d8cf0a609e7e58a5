"""The command's lines, kept on disk until their turn comes and nothing can prove them wrong any more."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator

SCHEMA = """
CREATE TABLE line (source INTEGER, doubtful BOOLEAN, json BLOB);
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

    def close(self) -> None:
        self._database.close()

    def add(self, source: int, lines: Iterable[bytes], trusted_on: Collection[str] = ()) -> None:
        """Lines that are trusted on any shape are held to the end."""
        rows = [(source, bool(trusted_on), line) for line in lines]
        self._database.executemany("INSERT INTO line VALUES (?, ?, ?)", rows)
        self._database.executemany("INSERT OR IGNORE INTO trust VALUES (?, ?)", [(it, source) for it in trusted_on])

    def finish(self, source: int) -> None:
        """The source has no more lines, and none of them was taken on trust."""
        self._finished.add(source)

    def certain(self, changed: int) -> Iterator[bytes]:
        """Takes out the lines whose turn has come, now that one source has more lines or is finished."""
        while changed == self._next:
            where = "FROM line WHERE source = ? AND NOT doubtful"
            yield from (line for (line,) in self._database.execute(f"SELECT json {where} ORDER BY rowid", (changed,)))
            self._database.execute(f"DELETE {where}", (changed,))
            if changed not in self._finished:
                return
            self._finished.remove(changed)
            changed = self._next = changed + 1

    def withdraw(self, shapes: Collection[str]) -> list[int]:
        """Drops the held lines of every source that was trusted on one of the shapes, and names those sources."""
        trusting = "SELECT source FROM trust WHERE shape = ?"
        sources: list[int] = []
        for shape in shapes:
            sources += (source for (source,) in self._database.execute(trusting, (shape,)))
            self._database.execute(f"DELETE FROM line WHERE doubtful AND source IN ({trusting})", (shape,))
            self._database.execute(f"DELETE FROM trust WHERE source IN ({trusting})", (shape,))
        return sorted(sources)

    def rest(self) -> Iterator[bytes]:
        return (line for (line,) in self._database.execute("SELECT json FROM line ORDER BY source, rowid"))
