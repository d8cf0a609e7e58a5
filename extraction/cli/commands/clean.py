import click

from extraction.cli.options import FetchOptions, fetch_options, sources_argument


@click.command()
@sources_argument
@fetch_options
def clean(sources: tuple[str, ...], fetching: FetchOptions) -> None:
    """Give each page's title and main text. Pages of one site, given together, reveal its template."""
    from extraction.cli.answers import Answers
    from extraction.cli.loading import load_pages
    from extraction.reading.cleaning import clean_together

    with Answers() as answers:
        loaded = list(load_pages(sources, fetching, answers))
        for (document, _), article in zip(loaded, clean_together([page for _, page in loaded]), strict=True):
            answers.give({"source": document.source, "title": article.title, "text": article.text})
