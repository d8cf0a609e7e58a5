"""The run behind `gid extract`: every source to its lines, in the order given."""

import asyncio
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import click
import uvloop

from extraction.cli.documents import Document
from extraction.cli.lines import Output, error_line, row_line
from extraction.cli.options import FetchOptions
from extraction.fetching.fetcher import Fetcher
from extraction.messages import GidError, say
from extraction.pages.page import site_of
from extraction.running.crawl import Crawl, Position
from extraction.running.extractor import Extractor
from extraction.running.joining import all_fields, sourced_rows
from extraction.running.reading import read_visit
from extraction.running.spool import Spool
from extraction.running.visit import Visit
from extraction.specs.format import Spec

SITES_AT_ONCE = 16
PAGES_A_SLOT = 2  # one is fetched while the other is read


class Extraction:
    def __init__(self, spec: Spec, documents: Sequence[Document], output: Output, spool: Spool) -> None:
        self._spec, self._documents, self._output, self._spool = spec, documents, output, spool
        self._names = [field.name for field in all_fields(spec)]
        self._tally: Counter[tuple[str, str]] = Counter()
        self._distrusted: set[str] = set()
        self._first_trusted: dict[int, Position] = {}  # where to take up a list again, if not at its start

    def run(self, fetching: FetchOptions) -> None:
        """After Ctrl-C, what was already extracted is still given out."""
        try:
            for number, document in enumerate(self._documents):
                if not document.is_remote:
                    self._read(number, document)
            if remote := [number for number, document in enumerate(self._documents) if document.is_remote]:
                uvloop.run(self._fetch(remote, fetching))
        except KeyboardInterrupt:
            self._spool.withdraw(self._distrusted)
            self._output.finish(self._spool.rest())
            raise
        except sqlite3.OperationalError as error:
            message = say("The temporary folder cannot be written (%(reason)s). Free some space.", reason=error)
            raise GidError(message) from error
        self._output.finish(self._spool.rest())
        for (way, why), count in self._tally.most_common():
            click.echo(f"{way} ({count}): {why}", err=True)

    def _read(self, number: int, document: Document) -> None:
        try:
            visit = read_visit(self._spec, document.source, [document.local_page()])
            self._note(visit)
            self._spool.add(number, [row_line(document.source, self._names, row) for row in sourced_rows(visit)])
        except GidError as error:
            self._spool.add(number, [error_line(document.source, error.message)])
        self._finish(number)

    async def _fetch(self, numbers: list[int], fetching: FetchOptions) -> None:
        settings = fetching.settings(self._documents[number].source for number in numbers)
        at_once = settings.concurrency * PAGES_A_SLOT
        async with Fetcher(settings) as fetcher:
            extractor = Extractor(self._spec, fetcher, fetching.browser, planned=len(numbers))
            self._distrusted = extractor.distrusted
            crawl = Crawl(extractor, at_once, self._note)
            while numbers:
                await self._follow_all(crawl, numbers, at_once)
                await extractor.final_check()
                numbers = self._spool.withdraw(extractor.distrusted)

    async def _follow_all(self, crawl: Crawl, numbers: Iterable[int], at_once: int) -> None:
        """Each site has its own workers, so a slow one holds up no other."""
        by_site = defaultdict(list)
        for number in numbers:
            by_site[site_of(self._documents[number].source)].append(number)
        sites = iter(by_site.values())

        async def take_pages(queue: Iterator[int]) -> None:
            for number in queue:
                await self._follow(crawl, number)

        async def take_sites() -> None:
            for site in sites:
                await asyncio.gather(*map(take_pages, [iter(site)] * min(at_once, len(site))))

        await asyncio.gather(*(take_sites() for _ in range(SITES_AT_ONCE)))

    async def _follow(self, crawl: Crawl, number: int) -> None:
        """From the first page that is taken on trust, the rest of a list rests on it too: it gave the next link."""
        source = self._documents[number].source
        trusted_on: set[str] = set()
        async for position, harvest in crawl.follow(self._first_trusted.pop(number, Position(source))):
            if harvest.trusted_on and not trusted_on and position.trail.pages:
                self._first_trusted[number] = position
            trusted_on |= harvest.trusted_on
            lines = [row_line(source, self._names, row) for row in harvest.rows]
            lines += [error_line(url, reason) for url, reason in harvest.failures.items()]
            self._spool.add(number, lines, trusted_on)
            self._output.give_lines(self._spool.certain(number))
            if harvest.stop:
                self._tally["paging", harvest.stop.message.render()] += 1
        if not trusted_on:
            self._finish(number)

    def _finish(self, number: int) -> None:
        self._spool.finish(number)
        self._output.give_lines(self._spool.certain(number))

    def _note(self, visit: Visit) -> None:
        if visit.state == "empty":
            click.echo(f"{visit.url}: {visit.reason}", err=True)
        if visit.page and visit.via != "file":
            self._tally[visit.via, visit.why.render()] += 1
            self._output.show_progress(self._tally.total())
