"""A real loopback server whose answers a test writes."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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
    """It serves inside a `with` block. A route is a page's markup, or a function of the exchange."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.reset()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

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
