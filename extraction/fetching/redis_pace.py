"""The pace shared by all workers. Redis only adds waits: without it each process keeps its own pace."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from secrets import token_hex

from redis import Redis, RedisError
from redis.commands.core import Script

from extraction.fetching.pace import MemoryPace, Turn, wait

LEASE_MS = 10_000  # a killed worker's slot comes back after this long
POLL_MS = 20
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


class RedisPace:
    def __init__(self, connection: Redis) -> None:
        self._take = connection.register_script(TAKE)
        self._release = connection.register_script(RELEASE)
        self._own = MemoryPace()
        self._lost_until = 0.0

    @asynccontextmanager
    async def turn(self, host: str, concurrency: int, delay: float) -> AsyncIterator[Turn]:
        ticket = token_hex(8)
        async with self._own.turn(host, concurrency, delay) as turn:
            terms = (ticket, concurrency, round(turn.gap * 1000), LEASE_MS, POLL_MS)
            while milliseconds := await self._call(self._take, host, *terms):
                await wait(host, milliseconds / 1000)
            try:
                yield turn
            finally:
                await self._call(self._release, host, ticket, round(turn.retry_after * 1000))

    async def _call(self, script: Script, host: str, *arguments: str | int) -> int:
        if time.monotonic() < self._lost_until:
            return 0
        try:
            return int(await asyncio.to_thread(script, [f"gid:pace:{host}", f"gid:slots:{host}"], arguments))
        except RedisError as error:
            log.warning("Redis is away, so this worker keeps its own pace: %s", error)
            self._lost_until = time.monotonic() + SECONDS_WITHOUT_REDIS
            return 0
