"""The pace shared by all workers. Redis only adds waits: without it each process keeps its own pace."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from secrets import token_hex
from typing import NamedTuple

from redis import Redis, RedisError
from redis.commands.core import Script

from extraction.fetching.pace import MemoryPace, Turn, wait

LEASE_MS = 10_000  # a killed worker's slot comes back after this long
POLL_MS = 20
HANDED_ON_SECONDS = 0.5  # then other workers get their chance at the slot
SECONDS_WITHOUT_REDIS = 5

# KEYS: the key whose life is the pause, and the set of held slots. Gives the milliseconds to wait, or 0 and a slot.
TAKE = """
local ticket, concurrency, gap, lease, poll = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4], ARGV[5]
local pause = redis.call('PTTL', KEYS[1])
if pause > 0 then return pause end
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
redis.call('ZREMRANGEBYSCORE', KEYS[2], 0, now)
if redis.call('ZCARD', KEYS[2]) >= concurrency then return tonumber(poll) end
redis.call('ZADD', KEYS[2], now + lease, ticket)
redis.call('PEXPIRE', KEYS[2], lease)
if gap > 0 then redis.call('SET', KEYS[1], 1, 'PX', gap) end
return 0
"""
RELEASE = """
local ticket, pause = ARGV[1], tonumber(ARGV[2])
redis.call('ZREM', KEYS[2], ticket)
if pause > 0 and pause > redis.call('PTTL', KEYS[1]) then redis.call('SET', KEYS[1], 1, 'PX', pause) end
return 0
"""

log = logging.getLogger(__name__)


class _Slot(NamedTuple):
    ticket: str
    kept_until: float


@dataclass
class _Line:
    """This process's requests to one host that have no slot yet, and the slots kept for them."""

    waiting: int = 0
    spare: list[_Slot] = field(default_factory=list)


class RedisPace:
    def __init__(self, connection: Redis) -> None:
        self._take = connection.register_script(TAKE)
        self._release = connection.register_script(RELEASE)
        self._own = MemoryPace()
        self._lines: defaultdict[str, _Line] = defaultdict(_Line)
        self._lost_until = 0.0

    @asynccontextmanager
    async def turn(self, host: str, concurrency: int, delay: float) -> AsyncIterator[Turn]:
        line, slot = self._lines[host], None
        line.waiting += 1
        try:
            async with self._own.turn(host, concurrency, delay) as turn:
                slot = await self._slot(host, concurrency, turn.gap)
                line.waiting -= 1
                try:
                    yield turn
                finally:
                    await self._give_up(host, slot, turn)
        finally:
            line.waiting -= slot is None

    async def _slot(self, host: str, concurrency: int, gap: float) -> _Slot:
        spare = self._lines[host].spare
        while not spare:
            ticket = token_hex(8)
            terms = (ticket, concurrency, round(gap * 1000), LEASE_MS, POLL_MS)
            self._lines[host].waiting -= 1  # it may come back with a slot, so none is to be kept for it
            try:
                milliseconds = await self._call(self._take, host, *terms)
            finally:
                self._lines[host].waiting += 1
            if not milliseconds:
                return _Slot(ticket, time.monotonic() + HANDED_ON_SECONDS)
            await wait(host, milliseconds / 1000)
        return spare.pop()

    async def _give_up(self, host: str, slot: _Slot, turn: Turn) -> None:
        """With no gap to keep, the slot goes to the next in line: asking Redis costs as much as a quick page."""
        line = self._lines[host]
        if line.waiting > len(line.spare) and not (turn.gap or turn.struggled) and time.monotonic() < slot.kept_until:
            line.spare.append(slot)
        else:
            await self._call(self._release, host, slot.ticket, round(turn.retry_after * 1000))

    async def _call(self, script: Script, host: str, *arguments: str | int) -> int:
        if time.monotonic() < self._lost_until:
            return 0
        try:
            return int(await asyncio.to_thread(script, [f"gid:pace:{host}", f"gid:slots:{host}"], arguments))
        except RedisError as error:
            log.warning("Redis is away, so this worker keeps its own pace: %s", error)
            self._lost_until = time.monotonic() + SECONDS_WITHOUT_REDIS
            return 0
