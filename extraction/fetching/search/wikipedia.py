"""MediaWiki's search API, on the Wikipedia of the query's language."""

from urllib.parse import quote, urlencode, urljoin

from msgspec import Struct, field

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.search.engine import Engine, Hit, Query
from extraction.fetching.search.replies import read_reply, too_often, unreadable
from extraction.messages import GidError, say
from extraction.pages.text import visible_text
from extraction.pages.tree import parse


class _Article(Struct):
    title: str
    snippet: str = ""  # HTML


class _Found(Struct):
    articles: list[_Article] = field(name="search")


class _Error(Struct):
    code: str


class _Reply(Struct):
    query: _Found | None = None
    error: _Error | None = None


async def ask(fetcher: Fetcher, engine: Engine, query: Query) -> list[Hit]:
    address = engine.address or f"https://{query.language}.wikipedia.org/w/api.php"
    if query.host not in address:
        return []
    form = {"action": "query", "list": "search", "srsearch": query.words, "srlimit": query.limit, "format": "json"}
    reply = read_reply(await fetcher.request(f"{address}?{urlencode(form)}", robots=False), _Reply)
    if reply.error and reply.error.code == "ratelimited":
        raise too_often()
    if reply.error:
        raise GidError(say("Wikipedia gave the error %(code)s. Try again later.", code=reply.error.code))
    if reply.query is None:
        raise unreadable()
    return [
        Hit(urljoin(address, "/wiki/") + quote(it.title.replace(" ", "_")), it.title, visible_text(parse(it.snippet)))
        for it in reply.query.articles
    ]
