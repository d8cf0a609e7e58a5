"""Documents with their pages, read or fetched."""

from collections.abc import Iterable, Iterator

from extraction.cli.answers import Answers
from extraction.cli.documents import Document, read_documents
from extraction.cli.options import FetchOptions
from extraction.messages import GidError
from extraction.pages.page import Page


def load_pages(sources: Iterable[str], fetching: FetchOptions, answers: Answers) -> Iterator[tuple[Document, Page]]:
    """In the order given. A source that fails gets its error line, and the others go on."""
    for document in read_documents(sources, answers):
        try:
            yield document, document.local_page()
        except GidError as error:
            answers.fail(document.source, error)
