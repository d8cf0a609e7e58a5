"""Bookmarks, the history databases of Chrome and Firefox, and Chrome's history from Google Takeout."""

import html
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import msgspec

from extraction.history.visits import Visited, day_of

BOOKMARK_VISITS = 10  # keeping a page says as much as coming back to it many times
# The file is not well-formed and leaves "&" in addresses bare, so an HTML parser would turn "&copy=1" into "©=1".
BOOKMARK = re.compile(r"""<A\s[^<>]*?HREF=(["'])([^<>]*?)\1([^<>]*)>([^<]*)""", re.IGNORECASE)
ADDED = re.compile(r"""ADD_DATE=["'](\d{1,11})["']""", re.IGNORECASE)
# By table. Chrome counts microseconds from 1601, Firefox from 1970.
HISTORY_QUERIES = {
    "urls": "SELECT url, title, last_visit_time / 1e6 - 11644473600, visit_count FROM urls WHERE NOT hidden",
    "moz_places": "SELECT url, title, last_visit_date / 1e6, visit_count FROM moz_places WHERE NOT hidden",
}
HistoryRow = tuple[str | None, str | None, float | None, int | None]


class TakeoutVisit(msgspec.Struct):
    url: str = ""
    title: str | None = None
    time_usec: int | None = None


class Takeout(msgspec.Struct):
    visits: list[TakeoutVisit] = msgspec.field(name="Browser History")


def bookmarks(text: str) -> Iterator[Visited]:
    for _, url, attributes, title in BOOKMARK.findall(text):
        days = day_of(int(added[1])) if (added := ADDED.search(attributes)) else []
        yield Visited(url.strip().replace("&amp;", "&"), html.unescape(title), days, BOOKMARK_VISITS)


def takeout(text: str) -> Iterator[Visited]:
    for visit in msgspec.json.decode(text, type=Takeout, strict=False).visits:
        yield Visited(visit.url, visit.title or "", day_of((visit.time_usec or 0) // 10**6))


def browser_history(path: Path) -> Iterator[Visited]:
    """Nothing for a database of another kind. Only real tables are read: a view could run for ever."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as database:
        database.text_factory = lambda data: data.decode(errors="replace")
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE rootpage > 0")}
        for table in tables & HISTORY_QUERIES.keys():
            for row in database.execute(HISTORY_QUERIES[table]):
                url, title, seconds, visits = msgspec.convert(row, HistoryRow)
                yield Visited(url or "", title or "", day_of(seconds or 0), min(visits or 0, 10**6))
