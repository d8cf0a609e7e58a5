import asyncio
import json
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.settings import FetchSettings
from tests.serving import Site


@pytest.fixture
def server():
    """`answers` maps a path to a body, to (status, body[, location]), or to a function of the request."""

    def route(exchange):
        parts = urlsplit(exchange.path)
        query = dict(parse_qsl(parts.query))
        request = SimpleNamespace(target=exchange.path, query=query, headers=exchange.headers, body=exchange.body)
        server.asked.append(request)
        answer = server.answers.get(parts.path, (404, ""))
        answer = answer(request) if callable(answer) else answer
        status, content, *location = answer if isinstance(answer, tuple) else (200, answer)
        headers = {"Location": location[0]} if location else {}
        exchange.reply(json.dumps(content) if isinstance(content, dict) else content, status, **headers)

    with Site() as server:
        server.fallback, server.answers, server.asked = route, {}, []
        yield server


@pytest.fixture
def with_fetcher(server):
    """Runs `work(fetcher)` with no pauses, under the guard's allow-list."""

    def run(work, allowed=None):
        hosts = FetchSettings.from_env().allowing([server.url]).allowed_hosts if allowed is None else allowed

        async def session():
            async with Fetcher(FetchSettings(hosts, listed_only=True, delay=0, backoff=())) as fetcher:
                return await work(fetcher)

        return asyncio.run(session())

    return run
