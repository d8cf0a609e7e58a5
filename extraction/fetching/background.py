"""A Fetcher for code that is not asynchronous."""

import asyncio
from concurrent.futures import Future
from threading import Thread
from typing import Self

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.settings import FetchSettings
from extraction.pages.page import Page


class BackgroundFetcher:
    def __init__(self, settings: FetchSettings) -> None:
        self._fetcher = Fetcher(settings)
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._pending: set[Future[Page]] = set()

    def __enter__(self) -> Self:
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._fetcher.__aenter__(), self._loop).result()
        return self

    def __exit__(self, *_: object) -> None:
        for future in list(self._pending):
            future.cancel()
        asyncio.run_coroutine_threadsafe(self._fetcher.__aexit__(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def page(self, url: str, *, browser: bool) -> Future[Page]:
        future = asyncio.run_coroutine_threadsafe(self._fetcher.page(url, browser), self._loop)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        return future
