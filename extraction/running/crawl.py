"""One address followed to its end, in this process: every page of its list, and every row's item."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from extraction.fetching.plan import Stop
from extraction.messages import Message
from extraction.pages.page import Page
from extraction.running.extractor import Extractor
from extraction.running.joining import Sourced, SourcedRow, joined, sourced_rows
from extraction.running.paging import Trail, advance
from extraction.running.visit import Visit

REMEMBERED_ITEMS = 20_000


class Position(NamedTuple):
    """A page of a list, from which the list can be followed on."""

    url: str
    trail: Trail = Trail()


@dataclass(slots=True)
class Harvest:
    """One page of a list, with its items."""

    rows: list[SourcedRow] = field(default_factory=list)
    failures: dict[str, Message] = field(default_factory=dict)  # by address
    trusted_on: set[str] = field(default_factory=set)
    stop: Stop | None = None

    def take_notes_of(self, other: "Harvest") -> None:
        self.failures |= other.failures
        self.trusted_on |= other.trusted_on


class Crawl:
    """`on_visit` hears of every page, items included. `at_once` bounds the item pages held in memory."""

    def __init__(self, extractor: Extractor, at_once: int, on_visit: Callable[[Visit], None]) -> None:
        self._extractor, self._on_visit = extractor, on_visit
        self._item_crawl = Crawl(extractor.item, at_once, on_visit) if extractor.item else None
        self._slots = asyncio.Semaphore(at_once)
        self._remembered: dict[str, asyncio.Task[Harvest]] = {}

    async def follow(self, start: Position) -> AsyncIterator[tuple[Position, Harvest]]:
        url: str | None = start.url
        trail = start.trail
        while url:
            visit = await self._extractor.visit(url)
            self._on_visit(visit)
            step = advance(self._extractor.spec, trail, visit)
            harvest = Harvest([] if step.is_repeat else sourced_rows(visit), stop=step.stop)
            if visit.trusted_on:
                harvest.trusted_on.add(visit.trusted_on)
            if visit.reason and visit.state != "empty":
                harvest.failures[url] = visit.reason
            if self._item_crawl and harvest.rows:
                await self._item_crawl.join_to(harvest, visit.item_urls)
            yield Position(url, trail), harvest
            url, trail = step.next_url, step.trail

    async def join_to(self, harvest: Harvest, links: list[str | None]) -> None:
        items = await asyncio.gather(*map(self._item, links))
        harvest.rows = [it for row, item in zip(harvest.rows, items, strict=True) for it in joined(row, item.rows)]
        for item in items:
            harvest.take_notes_of(item)

    async def _item(self, url: str | None) -> Harvest:
        """An item that two lists name is fetched once."""
        if url is None:
            return Harvest()
        task = self._remembered.get(url)
        if task is None or (task.done() and task.result().trusted_on & self._extractor.distrusted):
            task = self._remembered[url] = asyncio.create_task(self._whole(url))
            if len(self._remembered) > REMEMBERED_ITEMS:
                del self._remembered[next(iter(self._remembered))]
        return await task

    async def _whole(self, url: str) -> Harvest:
        whole = Harvest()
        async with self._slots:
            async for _, harvest in self.follow(Position(url)):
                whole.rows += map(_without_trees, harvest.rows)
                whole.take_notes_of(harvest)
        return whole


def _without_trees(row: SourcedRow) -> SourcedRow:
    """A remembered row must not keep its whole page alive."""
    bare = {page: Page("", page.url, page.via, page.fetched_at) for _, page in row.values()}
    return {name: Sourced(replace(cell, elements=[]), bare[page]) for name, (cell, page) in row.items()}
