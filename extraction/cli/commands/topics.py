from typing import TYPE_CHECKING

import click

from extraction.cli.answers import Answers
from extraction.cli.options import FetchOptions, fetch_options, sources_argument

if TYPE_CHECKING:
    from extraction.reading.terms import Terms


@click.command()
@click.option("--train", multiple=True, metavar="SOURCE", help='Documents that have a "label", to learn from.')
@sources_argument
@fetch_options
def topics(train: tuple[str, ...], sources: tuple[str, ...], fetching: FetchOptions) -> None:
    """Give each document's topic and keywords.

    With no training, the documents are grouped and the groups are named by their keywords.
    """
    from extraction.cli.articles import load_articles
    from extraction.reading.keywords import keywords
    from extraction.reading.terms import terms_of

    with Answers() as answers:
        examples = [(terms_of(article), it.label) for it, article in load_articles(train, fetching, answers)]
        loaded = load_articles(sources, fetching, answers)
        documents = [terms_of(article) for _, article in loaded]
        found = _sorted(examples, documents) if train else _grouped(documents)
        for (document, article), names in zip(loaded, found, strict=True):
            words = [keyword.text for keyword in keywords(article)]
            answers.give(
                {"source": document.source, "topic": next(iter(names), None), "topics": names, "keywords": words}
            )


def _sorted(examples: "list[tuple[Terms, str | None]]", documents: "list[Terms]") -> list[tuple[str, ...]]:
    from extraction.reading.topics import sort_topics

    labels = [[label] if label else [] for _, label in examples] + [[] for _ in documents]
    sorting = sort_topics([terms for terms, _ in examples] + documents, labels)
    for report in sorting.reports:
        if quality := report.quality:
            figures = f"precision {quality.precision:.2f}, recall {quality.recall:.2f}, F1 {quality.f1:.2f}"
            click.echo(f"{report.name!r}: {figures} ({sorting.classifier}, {report.examples} examples)", err=True)
    return list(sorting.topics[len(examples) :])


def _grouped(documents: "list[Terms]") -> list[tuple[str, ...]]:
    from extraction.reading.grouping import group_topics

    names = {member: (topic.name,) for topic in group_topics(documents) for member in topic.members}
    return [names.get(at, ()) for at in range(len(documents))]
