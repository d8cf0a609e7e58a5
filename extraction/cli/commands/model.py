"""`gid model`: the parameters that pages on a subject state."""

import click

from extraction.cli.answers import Answers
from extraction.cli.options import FetchOptions, fetch_options, sources_argument


@click.command()
@click.option("--query", default="", help="The subject, as you would type it into a search engine.")
@sources_argument
@fetch_options
def model(query: str, sources: tuple[str, ...], fetching: FetchOptions) -> None:
    """Propose what to extract from pages on one subject, best first."""
    from extraction.cli.loading import load_pages
    from extraction.domain.model import build_model

    with Answers() as answers:
        pages = [page for _, page in load_pages(sources, fetching, answers)]
        if answers.failed and not pages:
            return
        for it in build_model(query, pages):
            answers.give(
                {
                    "name": it.name,
                    "score": it.score,
                    "type": it.type.kind,
                    "unit": it.type.unit,
                    "examples": it.examples,
                    "variants": it.variants,
                    "sites": it.sites,
                }
            )
