import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.settings import FetchSettings


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(target=self.path, query=dict(parse_qsl(parts.query)), headers=self.headers, body=body)
        self.server.asked.append(request)
        answer = self.server.routes.get(parts.path, (404, ""))
        answer = answer(request) if callable(answer) else answer
        status, content, *location = answer if isinstance(answer, tuple) else (200, answer)
        content = json.dumps(content) if isinstance(content, dict) else content
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        for address in location:
            self.send_header("Location", address)
        self.end_headers()
        self.wfile.write(content.encode() if isinstance(content, str) else content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """`routes` maps a path to a body, to (status, body[, location]), or to a function of the request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.routes, server.asked, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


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
