"""Only lower bounds on time are asserted: a busy machine can make a pause longer, never shorter."""

import asyncio
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from extraction.fetching.errors import FetchError
from extraction.fetching.pace import MemoryPace
from extraction.fetching.redis_pace import RedisPace
from tests.engine.fetching.web import fetching
from tests.serving import in_turn, reply


@pytest.fixture
def redis():
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        program = shutil.which("redis-server") or "valkey-server"
        words = [program, "--port", "0", "--unixsocket", f"{folder}/s", "--save", ""]
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, cwd=folder) as server:
            client = Redis(unix_socket_path=f"{folder}/s", retry=Retry(NoBackoff(), 0))
            while not Path(folder, "s").exists():
                time.sleep(0.01)
            client.server = server
            yield client
            server.kill()


@pytest.fixture(params=["one process", "two workers"])
def paces(request):
    if request.param == "one process":
        return [MemoryPace()] * 2
    return [RedisPace(request.getfixturevalue("redis")) for _ in range(2)]


def most_at_once(paces, hosts, concurrency, delay=0):
    inside, counts = [], []

    async def take(pace, host):
        async with pace.turn(host, concurrency, delay):
            inside.append(host)
            counts.append(len(inside))
            await asyncio.sleep(0.03)
            inside.pop()

    async def take_all():
        await asyncio.gather(*(take(pace, host) for host in hosts for pace in paces))

    asyncio.run(take_all())
    return max(counts)


def test_a_host_gets_no_more_than_its_share_at_once(paces):
    assert most_at_once(paces, ["a"] * 4, concurrency=2) <= 2


def test_requests_to_one_host_are_spaced(paces):
    start = time.monotonic()
    most_at_once(paces, ["a"] * 2, concurrency=9, delay=0.1)
    assert time.monotonic() - start > 0.29


def test_hosts_do_not_wait_for_each_other():
    assert most_at_once([MemoryPace()], "abc", concurrency=1, delay=60) == 3


def test_a_long_pause_asked_of_one_worker_puts_off_the_pages_of_all(paces):
    async def take_both():
        async with paces[0].turn("a", 1, 0) as turn:
            turn.retry_after = 600
        async with paces[1].turn("a", 1, 0):
            pass

    with pytest.raises(FetchError, match="10 min") as fault:
        asyncio.run(take_both())
    assert fault.value.retryable


def test_a_struggling_site_is_asked_more_slowly_until_it_recovers():
    async def gaps(outcomes):
        pace, found = MemoryPace(), []
        for struggled in outcomes:
            async with pace.turn("a", 1, 0) as turn:
                turn.struggled = struggled
                found.append(turn.gap)
        return found

    assert asyncio.run(gaps([True, False, False, False, False])) == [0, 0.25, 0.125, 0.0625, 0]


def test_retry_after_is_waited_out(web, site):
    web.page(site.serve("/", in_turn(reply("", 429, Retry_After=1), reply("<p>text"))))
    first, second = site.seen("/")
    assert second.at - first.at > 0.99


def test_crawl_delay_is_kept(web, site):
    site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 0.3")
    start = time.monotonic()
    web.together(web.fetcher.page(site.serve("/", "<p>text"), browser=False) for _ in range(2))
    assert site.seen("/")[1].at - start > 0.29


def test_losing_redis_loses_no_page(site, redis):
    def kill_redis(exchange):
        redis.server.kill()
        redis.server.wait()
        exchange.reply("<p>first")

    with fetching(site, pace=RedisPace(redis)) as web:
        assert "first" in web.page(site.serve("/1", kill_redis)).markup
        assert "second" in web.page(site.serve("/2", "<p>second")).markup
