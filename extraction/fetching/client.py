"""HTTP under the guard, the pace and robots.txt, with retries and limits."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import aiohttp
from yarl import URL

from extraction.fetching.address import host_port, origin_of, web_url
from extraction.fetching.errors import FetchError, timed_out, too_large, unreachable
from extraction.fetching.guard import Guard
from extraction.fetching.pace import Pace
from extraction.fetching.response import Response
from extraction.fetching.robots import Robots
from extraction.fetching.settings import FetchSettings
from extraction.messages import say

MAX_BYTES = 50 * 2**20  # after unpacking; also the most that a sitemap may be
MAX_REDIRECTS = 10
MAX_HEADER_BYTES = 64 * 1024
REDIRECTS = frozenset({301, 302, 303, 307, 308})
STRUGGLING = frozenset({408, 429, 502, 503, 504})
WORTH_RETRYING = STRUGGLING | {500}
ACCEPT = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8", "Accept-Language": "ru,en;q=0.8"}


class TooManyRedirects(FetchError):
    def __init__(self) -> None:
        super().__init__(say("The link redirects more than %(limit)s times. Check it.", limit=MAX_REDIRECTS))


@dataclass(frozen=True, slots=True)
class Request:
    url: URL
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None
    robots: bool = True
    paced: bool = True  # what a browser would load along with a page does not wait for a turn
    retried: bool = True
    max_bytes: int = MAX_BYTES
    signed: bool = True  # whether it may carry its origin's credentials

    def redirected(self, response: Response) -> "Request":
        url = web_url(response.headers["Location"], self.url)
        moved = replace(self, url=url)
        if response.status == 303 or (response.status in (301, 302) and self.method == "POST"):
            moved = replace(moved, method="GET", body=None)
        if origin_of(url) != origin_of(self.url):
            moved = replace(moved, headers={}, signed=False)
        return moved


class Client:
    def __init__(self, settings: FetchSettings, guard: Guard, pace: Pace) -> None:
        self._settings, self._guard, self._pace = settings, guard, pace
        self._secrets = settings.secret_headers()
        self.robots = Robots(self._robots_file)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=guard, limit=0),
            cookie_jar=aiohttp.CookieJar(unsafe=True),  # "unsafe" only lets numeric hosts have cookies
            headers={"User-Agent": settings.user_agent, **ACCEPT},
            timeout=aiohttp.ClientTimeout(),
            max_field_size=MAX_HEADER_BYTES,
        )

    async def close(self) -> None:
        await self._session.close()

    def cookies_for(self, url: URL) -> dict[str, str]:
        return {name: cookie.coded_value for name, cookie in self._session.cookie_jar.filter_cookies(url).items()}

    async def follow(self, request: Request) -> Response:
        for hop in range(MAX_REDIRECTS + 1):
            response = await self.send(request)
            if response.status not in REDIRECTS or "Location" not in response.headers:
                return replace(response, redirected=True) if hop else response
            request = request.redirected(response)
        raise TooManyRedirects

    async def send(self, request: Request) -> Response:
        """Only what is safe to repeat is retried."""
        await self._guard.admit(request.url)
        delay = await self._delay(request.url) if request.robots else self._settings.delay
        for pause in self._settings.backoff if request.retried and request.method in ("GET", "HEAD") else ():
            try:
                response = await self._in_turn(request, delay)
                if response.status not in WORTH_RETRYING:
                    return response
            except FetchError as error:
                if error.state != "failed" or not error.retryable:
                    raise
            await asyncio.sleep(pause)
        return await self._in_turn(request, delay)

    async def wait_turn(self, url: URL) -> None:
        """For a request that the browser is about to make itself."""
        async with self._pace.turn(host_port(url), self._settings.concurrency, await self._delay(url)):
            pass

    async def _delay(self, url: URL) -> float:
        return max(self._settings.delay, await self.robots.permit(url))

    async def _robots_file(self, url: URL) -> Response:
        request = Request(url, robots=False, paced=False)
        try:
            return await self.follow(request)
        except TooManyRedirects:
            return await self.send(request)  # RFC 9309: an endless redirect is as good as no file

    async def _in_turn(self, request: Request, delay: float) -> Response:
        if not request.paced:
            return await self._exchange(request)
        async with self._pace.turn(host_port(request.url), self._settings.concurrency, delay) as turn:
            try:
                response = await self._exchange(request)
            except FetchError as error:
                turn.struggled = error.retryable
                raise
            if response.status in STRUGGLING:
                turn.struggled, turn.retry_after = True, response.retry_after
            return response

    async def _exchange(self, request: Request) -> Response:
        url, host = request.url, request.url.host or ""
        secrets = self._secrets.get(origin_of(url), {}) if request.signed and self._secrets else {}
        try:
            async with (
                asyncio.timeout(self._settings.timeout),
                self._session.request(
                    request.method,
                    url,
                    headers={**secrets, **request.headers},
                    data=request.body,
                    allow_redirects=False,
                    proxy=self._guard.upstream_for(host),
                ) as answer,
            ):
                return Response(str(url), answer.status, answer.headers, await _body(answer, request.max_bytes))
        except TimeoutError as error:
            raise timed_out(self._settings.timeout) from error
        except aiohttp.ClientSSLError as error:
            message = say("The certificate of %(host)s is not trusted. Check the link.", host=host)
            raise FetchError(message) from error
        except (aiohttp.ClientProxyConnectionError, aiohttp.ClientHttpProxyError) as error:
            message = say("The proxy did not pass the request on. Check GID_FETCH_PROXY.")
            raise FetchError(message, retryable=True) from error
        except aiohttp.ClientConnectorError as error:
            raise unreachable(host) from error
        except ValueError as error:
            raise FetchError(
                say("The address or a header holds characters that cannot be sent. Check them.")
            ) from error
        except (aiohttp.ClientError, OSError) as error:
            raise FetchError(say("The site's answer broke off. Try again later."), retryable=True) from error


async def _body(answer: aiohttp.ClientResponse, limit: int) -> bytes:
    """aiohttp unpacks a little at a time, so counting here also stops a compression bomb."""
    if (answer.content_length or 0) > limit:
        raise too_large(limit)
    chunks, size = [], 0
    while chunk := await answer.content.readany():
        chunks.append(chunk)
        size += len(chunk)
        if size > limit:
            raise too_large(limit)
    return b"".join(chunks)
