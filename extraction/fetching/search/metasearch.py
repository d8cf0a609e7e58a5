"""The `ddgs` library, which has its own HTTP client and so is sent through the guarded proxy."""

import asyncio

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.search.engine import Engine, Hit, Query
from extraction.messages import GidError, say

REGIONS = {"ru": "ru-ru", "en": "us-en"}
TIMEOUT = 10
NO_RESULTS = "No results found."


async def ask(fetcher: Fetcher, engine: Engine, query: Query) -> list[Hit]:
    return await asyncio.to_thread(_ask, await fetcher.proxy_url(), engine, query)


def _ask(proxy: str, engine: Engine, query: Query) -> list[Hit]:
    from ddgs.ddgs import DDGS
    from ddgs.engines import ENGINES
    from ddgs.exceptions import DDGSException

    # Given no back end that it knows, the library would send the query to all of them.
    backends = [name for name in engine.backends if name in ENGINES["text"]]
    if not backends:
        known = ", ".join(sorted(ENGINES["text"]))
        raise GidError(say("ddgs has none of these back ends. Choose from: %(names)s.", names=known))
    try:
        found = DDGS(proxy, TIMEOUT).text(
            query.with_site, region=REGIONS[query.language], max_results=query.limit, backend=",".join(backends)
        )
    except DDGSException as error:
        if str(error) == NO_RESULTS:  # a captcha or a refusal ends in the same way
            message = say(
                "The search engines found nothing or turned the query away. Try other words or another engine."
            )
        else:
            message = say("The search engines do not answer. Check the connection, or try another engine.")
        raise GidError(message) from error
    return [Hit(result["href"], result["title"], result["body"]) for result in found]
