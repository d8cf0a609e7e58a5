"""A history file of any known kind, told by its content: Chrome's has no ending, and people rename the others."""

import sqlite3
from pathlib import Path

import msgspec

from extraction.history.browsers import bookmarks, browser_history, takeout
from extraction.history.squid import GZIP, LINE, SquidLog
from extraction.history.visits import History, Tally
from extraction.messages import GidError, say
from extraction.pages.saved import decoded

MAX_BYTES = 500 * 2**20
MAX_TEXT_BYTES = 100 * 2**20  # bookmarks and Takeout are read whole
MOST_LOG_LINES = 5_000_000
HEAD_BYTES = 16_384
SQLITE = b"SQLite format 3\0"


def read_history(path: Path, name: str) -> History:
    _check_size(path, name, MAX_BYTES)
    try:
        history = _read(path, name)
    except (sqlite3.Error, msgspec.DecodeError, OverflowError, RecursionError) as error:
        raise GidError(
            say("“%(name)s” is damaged or cut short. Close the browser and copy the file again.", name=name)
        ) from error
    if not history.pages:
        raise GidError(say("“%(name)s” names no public web pages. Try another file.", name=name))
    return history


def _read(path: Path, name: str) -> History:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if not head:
        raise GidError(say("“%(name)s” is empty. Export or copy it again.", name=name))
    if head.startswith(SQLITE):
        return Tally(browser_history(path)).history()
    marks = head.replace(b"\0", b"").decode("ascii", errors="ignore")  # the marks are ASCII in every encoding
    if head.startswith(GZIP) or any(map(LINE.match, marks.splitlines())):
        log = SquidLog(path, name, MOST_LOG_LINES)
        tally = Tally(view.visit for view in log.views())
        return tally.history(log.bad_lines)
    for mark, reader in (("netscape-bookmark-file", bookmarks), ('"browser history"', takeout)):
        if mark in marks.lower():
            _check_size(path, name, MAX_TEXT_BYTES)
            return Tally(reader(decoded(path.read_bytes()))).history()
    raise GidError(
        say(
            "“%(name)s” is not a file that the scout reads. Give bookmarks exported as HTML, Chrome's History, "
            "Firefox's places.sqlite, History.json from Google Takeout, or a Squid access log.",
            name=name,
        )
    )


def _check_size(path: Path, name: str, limit: int) -> None:
    if path.stat().st_size > limit:
        raise GidError(say("“%(name)s” is larger than %(limit)s MB.", name=name, limit=limit // 2**20))
