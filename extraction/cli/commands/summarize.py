from typing import Any

import click

from extraction.cli.answers import Answers
from extraction.cli.options import FetchOptions, fetch_options, sources_argument

METHODS = ("luhn", "lsa", "body", "supervised", "ensemble")


@click.command()
@click.option("--sentences", type=click.IntRange(1), default=3, show_default=True, help="The summary's length.")
@click.option("--method", type=click.Choice(METHODS), default="ensemble", show_default=True)
@click.option("--train", multiple=True, metavar="SOURCE", help='Documents that have a "summary", to learn from.')
@sources_argument
@fetch_options
def summarize(
    sentences: int, method: Any, train: tuple[str, ...], sources: tuple[str, ...], fetching: FetchOptions
) -> None:
    """Give each document's most telling sentences."""
    from extraction.cli.articles import load_articles
    from extraction.reading import summaries

    if method == "supervised" and not train:
        raise click.UsageError("The supervised method needs examples: give them with --train.")
    with Answers() as answers:
        examples = [(article, document.summary or "") for document, article in load_articles(train, fetching, answers)]
        model = summaries.train_summaries(examples) if train else None
        for document, article in load_articles(sources, fetching, answers):
            answers.give({"source": document.source, "summary": summaries.summarize(article, sentences, method, model)})
