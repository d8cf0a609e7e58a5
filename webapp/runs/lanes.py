"""Pages in flight. The event loop runs only inside `wait`, so the database is used in between, in the same thread."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import Self

import uvloop

from extraction.fetching.fetcher import Fetcher
from webapp.faults import OWN_FAULT
from webapp.runs.models import RunPage
from webapp.runs.outcomes import Outcome

PAGES_A_SLOT = 2  # one is fetched while the other is read

log = logging.getLogger(__name__)


class Lanes:
    """Each site has a lane of its own, so a slow one holds up no other."""

    def __init__(self, fetcher: Fetcher) -> None:
        self.width = fetcher.settings.concurrency * PAGES_A_SLOT
        self._fetcher = fetcher
        self._runner = asyncio.Runner(loop_factory=uvloop.new_event_loop)
        self._opened = AsyncExitStack()
        self._slots: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(self.width))
        self._tasks: dict[asyncio.Task[Outcome], RunPage] = {}
        self._is_draining = False

    def __enter__(self) -> Self:
        self._runner.run(self._opened.enter_async_context(self._fetcher))
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self._runner.run(self._close())

    @property
    def pages(self) -> list[RunPage]:
        return list(self._tasks.values())

    def start(self, page: RunPage, visit: Callable[[], Awaitable[Outcome]]) -> None:
        self._tasks[self._runner.get_loop().create_task(self._in_lane(page, visit))] = page

    def drain(self) -> None:
        """The pages that have not begun will come back still pending."""
        self._is_draining = True

    def wait(self, seconds: float) -> list[Outcome]:
        """What has ended by then, or sooner if everything has."""
        if not self._tasks:
            return []
        done, _ = self._runner.run(asyncio.wait(self._tasks, timeout=seconds))
        outcomes = [task.result() for task in self._tasks if task in done]
        self._tasks = {task: page for task, page in self._tasks.items() if task not in done}
        return outcomes

    def run(self, work: Callable[[], Awaitable[None]]) -> None:
        self._runner.get_loop().run_until_complete(work())

    async def _in_lane(self, page: RunPage, visit: Callable[[], Awaitable[Outcome]]) -> Outcome:
        async with self._slots[page.site]:
            if self._is_draining:
                return Outcome(page, RunPage.State.PENDING)
            try:
                return await visit()
            except Exception:  # one page must not take the others with it
                log.exception("Reading %s failed", page.url)
                return Outcome(page, RunPage.State.FAILED, OWN_FAULT)

    async def _close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._opened.aclose()
