"""One pace a host: how many requests at once, how far apart, and slower when the site struggles."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from math import ceil
from typing import Protocol

from extraction.fetching.errors import FetchError
from extraction.messages import say

LONGEST_WAIT = 120  # seconds; past it a page is put off instead of holding a worker
FIRST_PENALTY, LARGEST_PENALTY = 0.25, 8.0


@dataclass(slots=True)
class Turn:
    """One request's turn. Its holder writes here how the site took it."""

    gap: float  # seconds until the next request may start
    struggled: bool = False
    retry_after: float = 0


class Pace(Protocol):
    def turn(self, host: str, concurrency: int, delay: float) -> AbstractAsyncContextManager[Turn]: ...


@dataclass(slots=True)
class _Host:
    slots: asyncio.Semaphore
    next_start: float = 0
    penalty: float = 0


class MemoryPace:
    """The pace within one process."""

    def __init__(self) -> None:
        self._hosts: dict[str, _Host] = {}

    @asynccontextmanager
    async def turn(self, host: str, concurrency: int, delay: float) -> AsyncIterator[Turn]:
        state = self._hosts.get(host) or self._hosts.setdefault(host, _Host(asyncio.Semaphore(concurrency)))
        async with state.slots:
            while (seconds := state.next_start - time.monotonic()) > 0:
                await wait(host, seconds)
            turn = Turn(delay + state.penalty)
            state.next_start = time.monotonic() + turn.gap
            try:
                yield turn
            finally:
                state.penalty = _penalty(state.penalty, turn.struggled)
                state.next_start = max(state.next_start, time.monotonic() + turn.retry_after)


async def wait(host: str, seconds: float) -> None:
    if seconds > LONGEST_WAIT:
        message = say("%(host)s asks for a pause. Try again in %(minutes)s min.", host=host, minutes=ceil(seconds / 60))
        raise FetchError(message, "blocked", retryable=True)
    await asyncio.sleep(seconds)


def _penalty(last: float, struggled: bool) -> float:
    if struggled:
        return min(max(last * 2, FIRST_PENALTY), LARGEST_PENALTY)
    return last / 2 if last > FIRST_PENALTY / 4 else 0
