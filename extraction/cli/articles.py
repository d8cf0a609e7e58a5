"""Documents as articles, for the commands that read."""

from collections.abc import Iterable

from extraction.cli.answers import Answers
from extraction.cli.documents import Document
from extraction.cli.loading import load_pages
from extraction.cli.options import FetchOptions
from extraction.reading.article import Article
from extraction.reading.cleaning import clean_together


def load_articles(sources: Iterable[str], fetching: FetchOptions, answers: Answers) -> list[tuple[Document, Article]]:
    loaded = list(load_pages(sources, fetching, answers))
    articles = clean_together([page for _, page in loaded])
    return [(document, article) for (document, _), article in zip(loaded, articles, strict=True)]
