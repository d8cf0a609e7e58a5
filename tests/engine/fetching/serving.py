"""A real loopback server whose pages a test writes, and a fetcher that a plain test function can call."""

import asyncio
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.settings import FetchSettings

HTML = "text/html; charset=utf-8"


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        self.at = time.monotonic()
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(Seen(self))
        route = self.server.routes.get(self.path, self.server.fallback)
        with suppress(OSError):
            route(self) if callable(route) else self.reply(route)

    do_GET = do_POST = do_CONNECT = answer

    def reply(self, body="", status=200, mime=HTML, **headers):
        data = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content_Type": mime, "Content_Length": len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class Seen:
    def __init__(self, exchange):
        self.method, self.path, self.headers = exchange.command, exchange.path, exchange.headers
        self.body, self.at = exchange.body, exchange.at


def reply(*arguments, **options):
    return lambda exchange: exchange.reply(*arguments, **options)


def redirect(to, status=302, **headers):
    return reply("", status, Location=to, **headers)


def in_turn(*routes):
    """Each route once, and then the last for ever."""
    waiting = list(routes)
    return lambda exchange: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(exchange)


class Site(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.reset()

    def reset(self):
        self.routes, self.requests, self.connections = {}, [], 0
        self.fallback = reply("not here", 404)

    def serve(self, path, route):
        self.routes[path] = route
        return self.url + path

    def seen(self, path):
        return [request for request in self.requests if request.path == path]

    def verify_request(self, *_):
        self.connections += 1
        return True

    def handle_error(self, *_):
        """Clients here hang up on purpose."""


@contextmanager
def serving():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.shutdown()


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
