"""SearXNG's JSON API."""

from urllib.parse import urlencode

from msgspec import Struct

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.search.engine import Engine, Hit, Query
from extraction.fetching.search.replies import read_reply
from extraction.messages import GidError, say

MAX_PAGES = 5
COMMAND_PREFIXES = "!:<"


class _Result(Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Reply(Struct):
    results: list[_Result]
    unresponsive_engines: list[tuple[str, str]] = []


async def ask(fetcher: Fetcher, engine: Engine, query: Query) -> list[Hit]:
    hits: dict[str, Hit] = {}
    for number in range(1, MAX_PAGES + 1):
        try:
            results = await _results(fetcher, engine, query, number)
        except GidError:
            if hits:
                break  # the earlier pages are still an answer
            raise
        new = {it.url: Hit(it.url, it.title or "", it.content or "") for it in results if it.url and it.url not in hits}
        hits |= new
        if not new or len(hits) >= query.limit:
            break
    return list(hits.values())


async def _results(fetcher: Fetcher, engine: Engine, query: Query, number: int) -> list[_Result]:
    words = " ".join(word.lstrip(COMMAND_PREFIXES) for word in query.with_site.split())
    form = urlencode({"q": words, "format": "json", "language": query.language, "pageno": number})
    base = engine.address.rstrip("/").removesuffix("/search")
    response = await fetcher.request(f"{base}/search?{form}", follow_redirects=False, robots=False)
    if response.status == 403:
        raise GidError(say("This SearXNG does not give JSON. Add json to search.formats in its settings.yml."))
    reply = read_reply(response, _Reply)
    if reply.unresponsive_engines and not reply.results:
        names = ", ".join(f"{name} ({reason})" for name, reason in reply.unresponsive_engines)
        raise GidError(say("SearXNG got no answer from %(names)s. Try again later.", names=names))
    return reply.results
