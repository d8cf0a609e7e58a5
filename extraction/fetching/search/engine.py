"""What a search is given, and what it gives."""

import os
from typing import Literal

from msgspec import Struct

from extraction.messages import Message

Kind = Literal["ddgs", "searxng", "yandex", "wikipedia", "template"]


class Engine(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    address: str = ""  # SearXNG's base, a template's URL with {query}, or a stand-in for Yandex's or Wikipedia's API
    xpath: str = ""  # a template's links
    key: str = ""  # Yandex
    folder: str = ""  # Yandex
    backends: tuple[str, ...] = ("duckduckgo", "startpage", "yahoo")  # ddgs

    def __repr__(self) -> str:
        return f"Engine({self.kind!r}, {self.address!r})"  # the key stays out of logs


class Query(Struct, frozen=True):
    words: str
    host: str
    limit: int

    @property
    def with_site(self) -> str:
        return f"{self.words} site:{self.host}".strip() if self.host else self.words

    @property
    def language(self) -> Literal["ru", "en"]:
        return "ru" if any("а" <= letter <= "я" for letter in self.words.lower()) else "en"


class Hit(Struct, frozen=True):
    url: str
    title: str = ""
    snippet: str = ""


class Results(Struct, frozen=True):
    hits: list[Hit]
    failures: dict[str, Message]  # by the engine's name

    @property
    def outcome(self) -> Literal["results", "nothing", "failed"]:
        """`nothing` only when every engine said so: one that failed might have had results."""
        return "results" if self.hits else "failed" if self.failures else "nothing"


def engines_from_env() -> dict[str, Engine]:
    """The engines that can be used, by name. The first is the default."""
    engines = {}
    if address := os.environ.get("GID_SEARXNG_URL", "").strip():
        engines["searxng"] = Engine("searxng", address)
    engines["ddgs"] = Engine("ddgs")
    if key := os.environ.get("GID_YANDEX_API_KEY", "").strip():
        engines["yandex"] = Engine("yandex", key=key, folder=os.environ.get("GID_YANDEX_FOLDER_ID", "").strip())
    engines["wikipedia"] = Engine("wikipedia")
    return engines
