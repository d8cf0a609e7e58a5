"""One query to several engines, and their hits as one ranking."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from extraction.fetching.address import web_url
from extraction.fetching.errors import FetchError
from extraction.fetching.fetcher import Fetcher
from extraction.fetching.search import metasearch, searxng, template, wikipedia, yandex
from extraction.fetching.search.engine import Engine, Hit, Query, Results
from extraction.fetching.search.urls import clean_url, page_key
from extraction.messages import GidError, Message, say
from extraction.pages.text import tidy

ADAPTERS = {
    "ddgs": metasearch.ask,
    "searxng": searxng.ask,
    "yandex": yandex.ask,
    "wikipedia": wikipedia.ask,
    "template": template.ask,
}
MAX_QUERY = 300  # characters; Wikipedia's limit, the lowest
MAX_HITS = 100
RANK_OFFSET = 60  # of reciprocal rank fusion: the larger, the more agreement counts against one engine's first place
_SITE_OPERATOR = re.compile(r"(?<!\S)site:(\S+)", re.IGNORECASE)


async def search(
    fetcher: Fetcher, query: str, engines: Mapping[str, Engine], site: str = "", limit: int = 20
) -> Results:
    """An engine that fails is named in the results; only a query that cannot be asked raises."""
    asked = _query(query, site, limit)
    if not engines:
        raise GidError(say("Choose at least one search engine."))
    answers = await asyncio.gather(*(_ask(fetcher, engine, asked) for engine in engines.values()))
    failures = {name: answer for name, answer in zip(engines, answers, strict=True) if isinstance(answer, Message)}
    return Results(merged(answer for answer in answers if isinstance(answer, list))[: asked.limit], failures)


def merged(rankings: Iterable[list[Hit]]) -> list[Hit]:
    scores: defaultdict[str, float] = defaultdict(float)
    hits: dict[str, Hit] = {}
    for ranking in rankings:
        counted = set()
        for rank, hit in enumerate(ranking):
            key = page_key(hit.url)
            first = hits.get(key, hit)
            hits[key] = Hit(first.url, first.title or hit.title, first.snippet or hit.snippet)
            if key not in counted:
                counted.add(key)
                scores[key] += 1 / (RANK_OFFSET + rank)
    return [hits[key] for key in sorted(scores, key=lambda key: -scores[key])]


def _query(text: str, site: str, limit: int) -> Query:
    if operator := _SITE_OPERATOR.search(text):
        site = site or operator[1]
    words, site = tidy(_SITE_OPERATOR.sub("", text)), site.strip()
    if not words:
        raise GidError(say("The query is empty. Type what to look for."))
    if len(words) > MAX_QUERY:
        raise GidError(say("The query is longer than %(limit)s characters. Shorten it.", limit=MAX_QUERY))
    host = _host(site if "://" in site else f"http://{site}")
    if site and not host:
        raise GidError(say("This is not a site's name. It should look like example.org."))
    return Query(words, host, min(limit, MAX_HITS))


async def _ask(fetcher: Fetcher, engine: Engine, query: Query) -> list[Hit] | Message:
    try:
        found = await ADAPTERS[engine.kind](fetcher, engine, query)
    except GidError as error:
        return error.message
    hits = (Hit(clean_url(hit.url), tidy(hit.title), tidy(hit.snippet)) for hit in found)
    # Engines may ignore `site:`.
    return [
        hit for hit in hits if (host := _host(hit.url)) and (not query.host or f".{host}".endswith(f".{query.host}"))
    ]


def _host(url: str) -> str:
    try:
        return (web_url(url).host or "").removeprefix("www.")
    except (FetchError, UnicodeError):
        return ""
