from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from extraction.fetching.search import Engine, Results


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--engine",
    "names",
    multiple=True,
    metavar="E",
    help="ddgs, ddgs:BACKEND,..., searxng, yandex, wikipedia, a SearXNG address, or an address with {query}. "
    "Repeat it to merge several.",
)
@click.option("--xpath", default="", help="The links on a search page given by an address with {query}.")
@click.option("--site", default="", metavar="HOST", help="Only pages of this site.")
@click.option("--limit", type=click.IntRange(1, 100), default=20, show_default=True)
def search(query: tuple[str, ...], names: tuple[str, ...], xpath: str, site: str, limit: int) -> None:
    """Find pages on a subject, best first."""
    import asyncio

    from extraction.cli.answers import Answers
    from extraction.fetching.search import engines_from_env

    words = " ".join(query)
    if not words.strip():
        raise click.UsageError("The query is empty. Type what to look for.")
    known = engines_from_env()
    engines = {name: known.get(name) or _typed(name, xpath) for name in names or list(known)[:1]}
    results = asyncio.run(_search(words, engines, site, limit))
    with Answers() as answers:
        for hit in results.hits:
            answers.give({"source": hit.url, "title": hit.title, "snippet": hit.snippet})
        for name, failure in results.failures.items():
            answers.fail(name, failure)
        if results.outcome == "nothing":
            click.echo("Nothing was found. Try other words.", err=True)


def _typed(name: str, xpath: str) -> "Engine":
    from extraction.fetching.search import Engine

    if "://" in name:
        return Engine("template" if xpath or "{query" in name else "searxng", name, xpath)
    if name.startswith("ddgs:"):
        return Engine("ddgs", backends=tuple(name.removeprefix("ddgs:").split(",")))
    advice = {
        "searxng": "Set GID_SEARXNG_URL, or give its address in place of the name.",
        "yandex": "Set GID_YANDEX_API_KEY and GID_YANDEX_FOLDER_ID.",
    }
    raise click.BadParameter(
        advice.get(name, "Choose ddgs, searxng, yandex, wikipedia or an address."), param_hint="--engine"
    )


async def _search(words: str, engines: "dict[str, Engine]", site: str, limit: int) -> "Results":
    from extraction.fetching.fetcher import Fetcher
    from extraction.fetching.search import search
    from extraction.fetching.settings import FetchSettings

    async with Fetcher(FetchSettings.from_env().allowing(engine.address for engine in engines.values())) as fetcher:
        return await search(fetcher, words, engines, site, limit)
