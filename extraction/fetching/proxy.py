"""A small local HTTP proxy that puts Chromium and other outside clients behind the guard."""

import asyncio
from base64 import b64encode
from contextlib import suppress

from yarl import URL

from extraction.fetching.address import web_url
from extraction.fetching.errors import FetchError, unreachable
from extraction.fetching.guard import Guard, look_up

Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]

CONNECT_SECONDS, TRIED_ADDRESSES = 5, 2  # a page may be waiting for a script from a host that is gone
CHUNK_BYTES = 256 * 1024
END_OF_HEAD = b"\r\n\r\n"
HOP_HEADERS = (b"connection:", b"proxy-connection:", b"proxy-authorization:", b"keep-alive:")
REFUSAL = b"HTTP/1.1 %d Not passed on\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"


class GuardedProxy:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._server: asyncio.Server | None = None
        self._starting = asyncio.Lock()
        self._talks: set[asyncio.Task[None]] = set()

    async def url(self) -> str:
        async with self._starting:
            self._server = self._server or await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    async def close(self) -> None:
        if self._server:
            self._server.close()
        for talk in self._talks:
            talk.cancel()
        await asyncio.gather(*self._talks, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        talk = asyncio.create_task(self._talk(reader, writer))
        self._talks.add(talk)
        talk.add_done_callback(self._talks.discard)
        talk.add_done_callback(lambda _: writer.close())

    async def _talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # Either side may hang up or talk nonsense at any time; closing the connection is the whole answer.
        with suppress(OSError, EOFError, ValueError, RuntimeError, asyncio.LimitOverrunError):
            first, *headers = (await reader.readuntil(END_OF_HEAD)).rstrip().split(b"\r\n")
            method, target, _ = first.decode().split(" ")
            tunnel = method == "CONNECT"
            try:
                url = web_url(f"https://{target}" if tunnel else target)
                far_reader, far_writer = await self._connect(url)
            except FetchError as error:
                writer.write(REFUSAL % (403 if error.state == "disallowed" else 502))
                return
            upstream = self._guard.upstream_for(url.raw_host or "")
            if tunnel and not upstream:
                writer.write(b"HTTP/1.1 200 Connected" + END_OF_HEAD)
            else:
                far_writer.write(_head(method, target, headers, upstream))
            sending = asyncio.create_task(_send(reader, far_writer))
            try:
                if not tunnel:
                    # One request a connection: the client's next one may be for a host that is not judged yet.
                    writer.write(await far_reader.readline() + b"Connection: close\r\n")
                await _copy(far_reader, writer)
            finally:
                sending.cancel()
                far_writer.close()

    async def _connect(self, url: URL) -> Stream:
        addresses = await self._guard.addresses(url.raw_host or "", url.port or 0)
        if upstream := self._guard.upstream_for(url.raw_host or ""):
            url, addresses = upstream, await look_up(upstream.raw_host or "", upstream.port or 0)
        secure = upstream is not None and upstream.scheme == "https"
        for address in _one_of_each_family_first(addresses)[:TRIED_ADDRESSES]:
            with suppress(OSError):
                async with asyncio.timeout(CONNECT_SECONDS):
                    name = url.raw_host if secure else None
                    return await asyncio.open_connection(address, url.port, ssl=secure or None, server_hostname=name)
        raise unreachable(url.host or "")


def _one_of_each_family_first(addresses: list[str]) -> list[str]:
    other = [address for address in addresses if (":" in address) != (":" in addresses[0])]
    return list(dict.fromkeys([addresses[0], *other[:1], *addresses]))


def _head(method: str, target: str, headers: list[bytes], upstream: URL | None) -> bytes:
    kept = [header for header in headers if not header.lower().startswith(HOP_HEADERS)]
    if method != "CONNECT":
        kept.append(b"Connection: close")
    if upstream is None:
        target = "/" + target.partition("://")[2].partition("/")[2]
    elif upstream.user:
        kept.append(b"Proxy-Authorization: Basic " + b64encode(f"{upstream.user}:{upstream.password or ''}".encode()))
    return b"\r\n".join([f"{method} {target} HTTP/1.1".encode(), *kept]) + END_OF_HEAD


async def _send(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError, RuntimeError):
        await _copy(reader, writer)
    writer.close()


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while chunk := await reader.read(CHUNK_BYTES):
        writer.write(chunk)
        await writer.drain()
