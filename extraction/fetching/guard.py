"""The one way out. Every socket is opened to an address that this module has judged."""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from extraction.fetching.address import host_port, pair, web_url
from extraction.fetching.errors import FetchError
from extraction.fetching.settings import FetchSettings
from extraction.messages import GidError, say

NAT64 = IPv6Network("64:ff9b::/96")
GLOBAL_UNICAST = IPv6Network("2000::/3")


def is_public(text: str) -> bool:
    try:
        address = ip_address(text)
    except ValueError:  # such as 127.1 or 2130706433, which the system would still connect to
        return False
    if isinstance(address, IPv6Address):
        inner = IPv4Address(int(address) & 0xFFFFFFFF) if address in NAT64 else address.ipv4_mapped or address.sixtofour
        if inner is None:
            return address.is_global and address in GLOBAL_UNICAST
        address = inner
    return address.is_global and not address.is_multicast


async def look_up(host: str, port: int) -> list[str]:
    if _is_localhost(host):
        return ["127.0.0.1", "::1"]  # RFC 6761: never asked of DNS
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        passing = isinstance(error, OSError) and error.errno == socket.EAI_AGAIN
        message = say("No site is called %(host)s. Check the link and the connection.", host=host)
        raise FetchError(message, retryable=passing) from error
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


class Guard(AbstractResolver):
    """As aiohttp's resolver it hands out only judged addresses, so a name cannot change between check and use."""

    def __init__(self, settings: FetchSettings) -> None:
        self._settings = settings
        self._upstream = _upstream(settings.upstream_proxy)

    async def addresses(self, host: str, port: int) -> list[str]:
        name = pair(host, port)
        listed = name in self._settings.allowed_hosts
        if self._settings.listed_only and not listed:
            message = say("%(host)s is not an allowed host. Add it to GID_FETCH_ALLOWED_HOSTS.", host=name)
            raise FetchError(message, "disallowed")
        found = [host] if _is_numeric(host) else await look_up(host, port)
        if not listed and not all(map(is_public, found)):
            message = say("%(host)s is a private address. To allow it, add it to GID_FETCH_ALLOWED_HOSTS.", host=name)
            raise FetchError(message, "disallowed")
        return found

    def upstream_for(self, host: str) -> URL | None:
        """The operator's proxy, except for names that mean this machine."""
        return None if self._upstream is None or _is_localhost(host) else self._upstream

    async def admit(self, url: URL) -> None:
        """aiohttp asks no resolver about a numeric host, nor about one behind a proxy, so those are judged here."""
        host = url.raw_host or ""
        if self._upstream or _is_numeric(host):
            await self.addresses(host, url.port or 0)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        is_upstream = self._upstream is not None and pair(host, port) == host_port(self._upstream)
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in await (look_up(host, port) if is_upstream else self.addresses(host, port))
        ]

    async def close(self) -> None:
        """There is nothing to release."""


def _upstream(text: str) -> URL | None:
    try:
        return web_url(text) if text else None
    except FetchError as error:
        raise GidError(say("Set GID_FETCH_PROXY to an address such as http://proxy.example.org:3128.")) from error


def _is_numeric(host: str) -> bool:
    return ":" in host or host.replace(".", "").isdigit()


def _is_localhost(host: str) -> bool:
    return f".{host}".lower().rstrip(".").endswith(".localhost")
