import click

from extraction.cli.answers import Answers
from extraction.cli.options import FetchOptions, fetch_options, sources_argument


@click.command()
@sources_argument
@fetch_options
def clean(sources: tuple[str, ...], fetching: FetchOptions) -> None:
    """Give each page's title and main text.

    Pages of one site, given together, reveal its template.
    """
    from extraction.cli.articles import load_articles

    with Answers() as answers:
        for document, article in load_articles(sources, fetching, answers):
            answers.give({"source": document.source, "title": article.title, "text": article.text})
