"""robots.txt, by RFC 9309."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from protego import Protego
from yarl import URL

from extraction.fetching.address import origin_of
from extraction.fetching.errors import FetchError
from extraction.fetching.response import Response
from extraction.fetching.settings import ROBOT_NAME
from extraction.messages import say

PARSED_BYTES = 512 * 1024
KEPT_SECONDS, FAILURE_KEPT_SECONDS = 24 * 3600, 20


@dataclass(frozen=True)
class _Rules:
    expires: float
    parsed: Protego | None = None
    failure: FetchError | None = None


class Robots:
    def __init__(self, get: Callable[[URL], Awaitable[Response]]) -> None:
        self._get = get
        self._rules: dict[str, _Rules] = {}
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def permit(self, url: URL) -> float:
        """Raises unless the page may be fetched. Gives the site's Crawl-delay."""
        origin = origin_of(url)
        async with self._locks[origin]:
            rules = self._rules.get(origin)
            if rules is None or rules.expires < time.monotonic():
                rules = self._rules[origin] = await self._load(origin)
        if failure := rules.failure:
            raise FetchError(failure.message, failure.state, retryable=failure.retryable)
        if rules.parsed is None:
            return 0
        if not rules.parsed.can_fetch(str(url), ROBOT_NAME):
            raise FetchError(say("The site's robots.txt forbids this page. Choose another source."), "disallowed")
        return rules.parsed.crawl_delay(ROBOT_NAME) or 0

    async def _load(self, origin: str) -> _Rules:
        try:
            response = await self._get(URL(f"{origin}/robots.txt"))
        except FetchError as error:
            return _Rules(time.monotonic() + FAILURE_KEPT_SECONDS, failure=error)
        if response.status >= 500:
            message = say("The site's robots.txt cannot be read, so nothing may be fetched. Try again later.")
            failure = FetchError(message, "disallowed", retryable=True)
            return _Rules(time.monotonic() + FAILURE_KEPT_SECONDS, failure=failure)
        text = response.body[:PARSED_BYTES].decode("utf-8-sig", "replace") if response.status < 300 else ""
        return _Rules(time.monotonic() + KEPT_SECONDS, Protego.parse(text) if text else None)
