"""A page from its opening to its last snapshot, within the time limit, and once more if the browser dies."""

import asyncio
from collections import defaultdict
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from playwright.async_api import Error

from extraction.fetching.address import host_port, web_url
from extraction.fetching.browser.actions import ask_for_more, perform, scroll_back
from extraction.fetching.browser.chromium import Chromium
from extraction.fetching.browser.tab import Snapshot, Tab
from extraction.fetching.client import Client
from extraction.fetching.errors import FetchError, timed_out
from extraction.fetching.plan import Plan, Stop
from extraction.fetching.proxy import GuardedProxy
from extraction.fetching.response import Response
from extraction.fetching.settings import FetchSettings
from extraction.messages import say
from extraction.specs.format import Paging

ATTEMPTS = 3
T = TypeVar("T")


class Renderer:
    def __init__(self, settings: FetchSettings, proxy: GuardedProxy, client: Client) -> None:
        self._settings, self._client = settings, client
        self._chromium = Chromium(settings, proxy)
        self._hosts: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(settings.concurrency))

    async def close(self) -> None:
        await self._chromium.close()

    async def render(self, url: str, document: Response | None, plan: Plan) -> tuple[list[Snapshot], Stop | None]:
        async with self._hosts[host_port(web_url(url))]:
            for attempt in range(ATTEMPTS):
                try:
                    async with self._chromium.tab(fresh=plan.acts) as tab:
                        # With no fields, the page is for a person to look at: the second time it is taken as it shows.
                        needs_data = not attempt or bool(plan.fields)
                        play = _Play(tab, plan, self._client, self._settings.timeout, needs_data)
                        return await play.run(url, document)
                except FetchError as error:
                    if attempt or error.state != "failed" or not error.retryable:
                        raise
                    await asyncio.sleep(sum(self._settings.backoff[:1]))  # a time-out or a failed request may pass
                except (Error, TimeoutError) as error:
                    reason = str(error).partition("\n")[0] or "no answer"
        message = say("The browser could not open the page (%(reason)s). Try again later.", reason=reason)
        raise FetchError(message, retryable=True)


@dataclass
class _Play:
    """One try at a plan, in one tab."""

    tab: Tab
    plan: Plan
    client: Client
    timeout: float  # for each action
    needs_data: bool

    async def run(self, url: str, document: Response | None) -> tuple[list[Snapshot], Stop | None]:
        snapshot = await self._open(url, document)
        for number, step in enumerate(self.plan.steps, 1):
            await self._in_time(perform(self.tab, step, number))
            snapshot = await self._read()
        if self.plan.paging:
            return await self._expand(snapshot, self.plan.paging)
        if snapshot.restless:
            await self._in_time(self.tab.clear())  # an idle tab must not go on calling the site
        return [snapshot], None

    async def _open(self, url: str, document: Response | None) -> Snapshot:
        if document is None:
            await self.client.wait_turn(web_url(url))
        await self._in_time(self.tab.go(url, document, stays=self.plan.stays))
        snapshot = await self._read()
        if not snapshot.whole:
            raise FetchError(say("The page did not finish loading. Try again later."), retryable=True)
        return snapshot

    async def _read(self) -> Snapshot:
        snapshot = await self._in_time(self.tab.read(self.plan))
        if snapshot.failed_request and self.needs_data and snapshot.status < 400:
            message = say(
                "The page could not get its data from %(address)s, so what it shows may be wrong. Try again later.",
                address=snapshot.failed_request.partition("?")[0][:200],
            )
            raise FetchError(message, retryable=True)
        return snapshot

    async def _expand(self, first: Snapshot, paging: Paging) -> tuple[list[Snapshot], Stop]:
        """A list that grows needs only its last snapshot. One that drops earlier records needs each."""
        snapshots, seen = [first], set(first.records)
        for _ in range(paging.max_pages - 1):
            await self.client.wait_turn(web_url(first.url))
            if not await self._in_time(ask_for_more(self.tab, paging, self.plan.records)):
                return snapshots, Stop.LAST_PAGE
            snapshot = await self._read()
            if paging.by == "scroll" and seen.issuperset(snapshot.records):
                snapshot = await self._scroll_again(paging)
            if seen.issuperset(snapshot.records):
                return snapshots, Stop.NO_NEW_ROWS
            seen.update(snapshot.records)
            if set(snapshot.records).issuperset(snapshots[-1].records):
                snapshots.pop()
            snapshots.append(snapshot)
        return snapshots, Stop.CAP

    async def _scroll_again(self, paging: Paging) -> Snapshot:
        """A list loads more when its end comes into view, so an end that never left the view must leave it first."""
        await self._in_time(scroll_back(self.tab))
        await self._read()
        await self._in_time(ask_for_more(self.tab, paging, self.plan.records))
        return await self._read()

    async def _in_time(self, work: Coroutine[Any, Any, T]) -> T:
        """A call into a tab that has died is never answered, so the crash is waited for alongside."""
        task, crash = asyncio.create_task(work), asyncio.create_task(self.tab.crashed.wait())
        try:
            await asyncio.wait((task, crash), timeout=self.timeout, return_when=asyncio.FIRST_COMPLETED)
            if task.done():
                return task.result()
            raise Error("it crashed") if crash.done() else timed_out(self.timeout)
        finally:
            task.cancel()
            crash.cancel()
