"""Squid's access log in its native format, plain or gzipped, a line at a time."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from extraction.history.visits import Visited, day_of
from extraction.messages import GidError, say

# Time, duration, client, result/status, bytes, method, address, user, hierarchy/peer, type.
LINE = re.compile(r"\s*(\d{9,11})\.\d+\s+-?\d+\s+(\S+)\s+\w+/(\d{3})\s+\d+\s+(\S+)\s+(\S+)\s+(\S+)\s+\w+/\S+\s+(\S+)")
LONGEST_LINE = 65_536
MOST_LINES = 500_000_000
LINES_TO_PROVE_ITSELF = 100
PAGE_TYPES = ("text/html", "application/xhtml")
GZIP = b"\x1f\x8b"


class PageView(NamedTuple):
    user: str  # in small letters; "-" where Squid asks for no name
    client: str
    visit: Visited


class SquidLog:
    """Its counts are complete once `views` has been read to the end."""

    def __init__(self, path: Path, name: str, most_lines: int = MOST_LINES) -> None:
        self._path, self._name, self._most_lines = path, name, most_lines
        self.lines = self.bad_lines = self.tunnels = 0

    def views(self) -> Iterator[PageView]:
        for line in self._lines():
            self.lines += 1
            if not (fields := LINE.match(line)):
                self.bad_lines += 1
                if self.bad_lines == self.lines == LINES_TO_PROVE_ITSELF:
                    break
                continue
            seconds, client, status, method, url, user, mime = fields.groups()
            self.tunnels += method == "CONNECT"
            # Squid cuts off the query by default and leaves the "?": what is left names another page.
            if method == "GET" and status == "200" and mime.startswith(PAGE_TYPES) and not url.endswith("?"):
                yield PageView(unquote(user).lower(), client, Visited(url, days=day_of(int(seconds))))
        if self.lines and self.bad_lines == self.lines:
            raise GidError(
                say("“%(name)s” is not a Squid access log. Give access.log in Squid's own format.", name=self._name)
            )

    def _lines(self) -> Iterator[str]:
        try:
            with self._path.open("rb") as file:
                opener = gzip.open if file.read(2) == GZIP else open
            with opener(self._path, "rt", encoding="utf-8-sig", errors="replace") as text:
                for _ in range(self._most_lines):
                    if not (line := text.readline(LONGEST_LINE)):
                        return
                    if not line.isspace():
                        yield line
        except (OSError, EOFError, zlib.error) as error:
            raise GidError(
                say("“%(name)s” cannot be read. Check that it is there, whole and open to Gid.", name=self._name)
            ) from error
        raise GidError(
            say("“%(name)s” has more than %(limit)s lines. Split it.", name=self._name, limit=self._most_lines)
        )
