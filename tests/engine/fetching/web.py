"""A fetcher that a plain test function can call."""

import asyncio
from contextlib import contextmanager

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.settings import FetchSettings


class Web:
    """`web(coroutine)` runs it beside `web.fetcher`."""

    def __init__(self, runner, fetcher):
        self._runner, self.fetcher = runner, fetcher

    def __call__(self, work):
        async def awaited():
            return await work

        return self._runner.run(awaited())

    def together(self, works):
        async def gathered():
            return await asyncio.gather(*works)

        return self(gathered())

    def page(self, url, browser=False, **options):
        return self(self.fetcher.page(url, browser, **options))


@contextmanager
def fetching(*sites, pace=None, hosts=(), **settings):
    allowed = frozenset([*(site.host for site in sites), *hosts])
    quick = {"listed_only": True, "delay": 0, "backoff": (0, 0), "concurrency": 4}
    fetcher = Fetcher(FetchSettings(allowed, **quick | settings), pace)
    with asyncio.Runner() as runner:
        runner.run(fetcher.__aenter__())
        try:
            yield Web(runner, fetcher)
        finally:
            runner.run(fetcher.__aexit__())
