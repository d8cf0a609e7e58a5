"""What the operator and the user decide about fetching."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Self, TypeVar
from zoneinfo import ZoneInfo

from extraction.fetching.address import host_port, origin_of, web_url
from extraction.fetching.errors import FetchError
from extraction.messages import GidError, say

ROBOT_NAME = "Gid"
Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class Credentials:
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    cookies: Mapping[str, str] = field(default_factory=dict, repr=False)

    def as_headers(self) -> dict[str, str]:
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        return {**self.headers, **({"Cookie": cookie} if cookie else {})}


@dataclass(frozen=True)
class FetchSettings:
    allowed_hosts: frozenset[str] = frozenset()  # exact "host:port" pairs, allowed even if they are private
    listed_only: bool = False  # nothing but those
    concurrency: int = 2  # requests at once to one host
    delay: float = 0.5  # seconds between requests to one host
    upstream_proxy: str = field(default="", repr=False)  # http://[user:password@]host:port
    chromium: str = ""
    user_agent: str = f"Mozilla/5.0 (compatible; {ROBOT_NAME}/0.1)"
    encodings: Mapping[str, str] = field(default_factory=dict)  # by `Page.site`, for sites that misstate theirs
    credentials: Mapping[str, Credentials] = field(default_factory=dict)  # by origin: "https://example.org"
    time_zone: str = ""  # the reader's, by its IANA name; otherwise this machine's
    timeout: float = 30  # seconds for one request, from connecting to the last byte
    backoff: tuple[float, ...] = (1, 4)  # the pause before each retry

    @classmethod
    def from_env(cls) -> Self:
        hosts = os.environ.get("GID_FETCH_ALLOWED_HOSTS", "").lower().replace(",", " ").split()
        return cls(
            allowed_hosts=frozenset(hosts),
            listed_only=os.environ.get("GID_FETCH_LISTED_ONLY", "").lower() not in ("", "0", "false", "no", "off"),
            concurrency=_number("GID_FETCH_CONCURRENCY", int, cls.concurrency, least=1),
            delay=_number("GID_FETCH_DELAY", float, cls.delay, least=0),
            upstream_proxy=os.environ.get("GID_FETCH_PROXY", ""),
            chromium=os.environ.get("GID_CHROMIUM", ""),
        )

    def now(self) -> datetime:
        return datetime.now(UTC).astimezone(ZoneInfo(self.time_zone) if self.time_zone else None)

    def allowing(self, urls: Iterable[str]) -> Self:
        hosts = set(self.allowed_hosts)
        for url in urls:
            with suppress(FetchError):  # a bad address gets its message when it is fetched
                hosts.add(host_port(web_url(url)))
        return replace(self, allowed_hosts=frozenset(hosts))

    def secret_headers(self) -> dict[str, dict[str, str]]:
        """The credentials as headers, by origin in its one spelling."""
        return {origin_of(web_url(origin)): secrets.as_headers() for origin, secrets in self.credentials.items()}


def _number(name: str, kind: Callable[[str], Number], default: Number, *, least: int) -> Number:
    with suppress(ValueError):
        if (number := kind(os.environ.get(name) or str(default))) >= least:
            return number
    raise GidError(say("Set %(name)s to a number, %(least)s or more.", name=name, least=least))
