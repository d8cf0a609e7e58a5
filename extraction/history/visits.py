"""Visited pages, and a tally of them that stays small however long the history is."""

import time
from collections.abc import Iterable

from msgspec import Struct

from extraction.fetching.search.urls import clean_url, page_key
from extraction.history.personal import is_personal
from extraction.pages.text import tidy

MOST_PAGES = 3000  # of one person: the most visited, then the latest
MOST_DAYS = 30
LONGEST_TITLE = 300
SECONDS_A_DAY = 86_400


class Visited(Struct):
    """Visits count by their days, so reading the same record again changes nothing."""

    url: str
    title: str = ""
    days: list[int] = []  # since 1970, in order
    stated_visits: int = 0  # where the file has a count of its own

    @property
    def visits(self) -> int:
        return max(self.stated_visits, len(self.days))

    def standing(self) -> tuple[int, list[int]]:
        return self.visits, self.days[-1:]

    def absorb(self, other: "Visited") -> None:
        self.title = self.title or other.title
        self.stated_visits = max(self.stated_visits, other.stated_visits)
        if other.days != self.days[-1:]:
            self.days = sorted({*self.days, *other.days})[-MOST_DAYS:]


class History(Struct, frozen=True):
    pages: list[Visited]  # none of them personal
    personal: int  # addresses left out
    bad_lines: int = 0


class Tally:
    def __init__(self, visits: Iterable[Visited] = ()) -> None:
        self._pages: dict[str, Visited] = {}
        for visit in visits:
            self.add(visit)

    def add(self, visit: Visited) -> None:
        if (known := self._pages.setdefault(visit.url, visit)) is not visit:
            known.absorb(visit)
        elif len(self._pages) > 4 * MOST_PAGES:
            self._pages = {page.url: page for page in _best(self._pages.values(), 2 * MOST_PAGES)}

    def history(self, bad_lines: int = 0) -> History:
        pages: dict[str, Visited] = {}
        personal = 0
        for page in self._pages.values():
            if not (url := clean_url(page.url)):
                continue
            if is_personal(page.url):
                personal += 1
            else:
                page.title = tidy(page.title.replace("\0", ""))[:LONGEST_TITLE]
                pages.setdefault(page_key(url), Visited(url)).absorb(page)
        return History(_best(pages.values(), MOST_PAGES), personal, bad_lines)


def day_of(unix_seconds: float) -> list[int]:
    """Empty for a time that a file leaves out, or that is yet to come: some files count microseconds for seconds."""
    is_possible = 0 < unix_seconds < time.time() + SECONDS_A_DAY  # the other machine's clock may be ahead
    return [int(unix_seconds // SECONDS_A_DAY)] if is_possible else []


def _best(pages: Iterable[Visited], count: int) -> list[Visited]:
    return sorted(pages, key=Visited.standing, reverse=True)[:count]
