"""A search over the sample sites that answers as SearXNG does."""

import math
from collections import Counter
from datetime import date
from functools import lru_cache

from aiohttp import web

from extraction.language.words import content_lemmas
from webapp.samples import news, rates, shop, weather
from webapp.samples.serving import Entry, now

PER_PAGE = 20
PER_SITE = 6  # unless the query names the site
TITLE_WEIGHT = 2
SNIPPET_CHARACTERS = 200


def find(query: str, today: date) -> list[Entry]:
    """Pages that have at least half of the query's words, best first."""
    sites = [word.removeprefix("site:").partition(".")[0] for word in query.split() if word.startswith("site:")]
    wanted = set(content_lemmas(" ".join(word for word in query.split() if not word.startswith("site:"))))
    index = [(entry, weights) for entry, weights in _index(today) if not sites or entry.site in sites]
    pages_with = Counter(lemma for _, weights in index for lemma in wanted & weights.keys())
    rarity = {lemma: math.log(1 + len(index) / count) for lemma, count in pages_with.items()}
    scores = {
        entry: sum(weights.get(lemma, 0) * rare for lemma, rare in rarity.items())
        for entry, weights in index
        if 2 * len(wanted & weights.keys()) >= len(wanted)
    }
    best = max(scores.values(), default=0)
    ranked = sorted((entry for entry in scores if scores[entry] >= best / 3), key=lambda entry: -scores[entry])
    if sites:
        return ranked
    shown: Counter[str] = Counter()
    varied = []
    for entry in ranked:
        shown[entry.site] += 1
        if shown[entry.site] <= PER_SITE:
            varied.append(entry)
    return varied


@lru_cache(maxsize=1)
def _index(today: date) -> list[tuple[Entry, dict[str, int]]]:
    entries = [*weather.entries(), *rates.entries(today), *shop.entries(), *news.entries()]
    in_text = {text: dict.fromkeys(content_lemmas(text), 1) for text in {entry.text for entry in entries}}
    return [(it, in_text[it.text] | dict.fromkeys(content_lemmas(it.title), TITLE_WEIGHT)) for it in entries]


routes = web.RouteTableDef()


@routes.get("/search")
async def search(request: web.Request) -> web.Response:
    query, number = request.query.get("q", "").strip(), request.query.get("pageno", "1")
    if request.query.get("format") != "json":
        raise web.HTTPForbidden
    if not query or not number.isdecimal() or int(number) < 1:
        return web.json_response({"error": "Invalid page number" if query else "No query"}, status=400)
    results = [
        {
            "url": f"http://{entry.site}.localhost:{request.url.port}{entry.path}",
            "title": entry.title,
            "content": entry.text if len(entry.text) <= SNIPPET_CHARACTERS else f"{entry.text[:SNIPPET_CHARACTERS]}…",
            "engine": "samples",
        }
        for entry in find(query, now(request).date())[(int(number) - 1) * PER_PAGE :][:PER_PAGE]
    ]
    return web.json_response({"query": query, "results": results, "unresponsive_engines": []})


@routes.get("/healthz")
async def health(request: web.Request) -> web.Response:
    return web.Response(text="OK")
