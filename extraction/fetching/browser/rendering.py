"""A page from its opening to its last snapshot, within the time limit, and once more if the browser dies."""

import asyncio
from collections import defaultdict
from collections.abc import Coroutine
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
                        return await self._play(tab, url, document, plan)
                except FetchError as error:
                    if attempt or error.state != "failed" or not error.retryable:
                        raise  # a time-out gets one more try, since a busy machine may be its cause
                except (Error, TimeoutError) as error:
                    reason = str(error).partition("\n")[0] or "no answer"
        message = say("The browser could not open the page (%(reason)s). Try again later.", reason=reason)
        raise FetchError(message, retryable=True)

    async def _play(
        self, tab: Tab, url: str, document: Response | None, plan: Plan
    ) -> tuple[list[Snapshot], Stop | None]:
        snapshot = await self._open(tab, url, document, plan)
        if snapshot.troubled and self._settings.backoff:  # what shows may be a placeholder
            await asyncio.sleep(self._settings.backoff[0])
            snapshot = await self._open(tab, url, document, plan)
        for number, step in enumerate(plan.steps, 1):
            await self._in_time(tab, perform(tab, step, number))
            snapshot = await self._in_time(tab, tab.read(plan.fields, acted=True, records=plan.records))
        if plan.paging:
            return await self._expand(tab, snapshot, plan, plan.paging)
        if snapshot.restless:
            await self._in_time(tab, tab.clear())  # an idle tab must not go on calling the site
        return [snapshot], None

    async def _open(self, tab: Tab, url: str, document: Response | None, plan: Plan) -> Snapshot:
        if document is None:
            await self._client.wait_turn(web_url(url))
        await self._in_time(tab, tab.go(url, document))
        snapshot = await self._in_time(tab, tab.read(plan.fields, acted=plan.acts, records=plan.records))
        if not snapshot.whole:
            raise FetchError(say("The page did not finish loading. Try again later."), retryable=True)
        return snapshot

    async def _expand(self, tab: Tab, first: Snapshot, plan: Plan, paging: Paging) -> tuple[list[Snapshot], Stop]:
        """A list that grows needs only its last snapshot. One that drops earlier records needs each."""
        snapshots, seen = [first], set(first.records)
        for _ in range(paging.max_pages - 1):
            await self._client.wait_turn(web_url(first.url))
            if not await self._in_time(tab, ask_for_more(tab, paging, plan.records)):
                return snapshots, Stop.LAST_PAGE
            snapshot = await self._in_time(tab, tab.read(plan.fields, acted=True, records=plan.records))
            if paging.by == "scroll" and seen.issuperset(snapshot.records):
                snapshot = await self._scroll_again(tab, plan, paging)
            if seen.issuperset(snapshot.records):
                return snapshots, Stop.NO_NEW_ROWS
            seen.update(snapshot.records)
            if set(snapshot.records).issuperset(snapshots[-1].records):
                snapshots.pop()
            snapshots.append(snapshot)
        return snapshots, Stop.CAP

    async def _scroll_again(self, tab: Tab, plan: Plan, paging: Paging) -> Snapshot:
        """A list loads more when its end comes into view, so an end that never left the view must leave it first."""
        await self._in_time(tab, scroll_back(tab))
        await self._in_time(tab, tab.read(plan.fields, acted=True, records=plan.records))
        await self._in_time(tab, ask_for_more(tab, paging, plan.records))
        return await self._in_time(tab, tab.read(plan.fields, acted=True, records=plan.records))

    async def _in_time(self, tab: Tab, work: Coroutine[Any, Any, T]) -> T:
        """A call into a tab that has died is never answered, so the crash is waited for alongside."""
        task, crash = asyncio.create_task(work), asyncio.create_task(tab.crashed.wait())
        try:
            await asyncio.wait((task, crash), timeout=self._settings.timeout, return_when=asyncio.FIRST_COMPLETED)
            if task.done():
                return task.result()
            raise Error("it crashed") if crash.done() else timed_out(self._settings.timeout)
        finally:
            task.cancel()
            crash.cancel()
