"""Documents with their pages, read or fetched."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice

from extraction.cli.answers import Answers
from extraction.cli.documents import Document, read_documents
from extraction.cli.options import FetchOptions
from extraction.messages import GidError
from extraction.pages.page import Page

FETCHED_AHEAD = 32


def load_pages(sources: Iterable[str], fetching: FetchOptions, answers: Answers) -> Iterator[tuple[Document, Page]]:
    """In the order given. A source that fails gets its error line, and the others go on."""
    documents = list(read_documents(sources, answers))
    with closing(_fetched([document.source for document in documents if document.is_remote], fetching)) as fetched:
        for document in documents:
            try:
                page = next(fetched) if document.is_remote else document.local_page()
                if isinstance(page, GidError):
                    raise page
                _ = page.root  # a page that cannot be parsed fails here, alone
            except GidError as error:
                answers.fail(document.source, error)
            else:
                yield document, page


def _fetched(urls: Sequence[str], fetching: FetchOptions) -> Generator[Page | GidError]:
    """The fetcher runs in a thread of its own, so the time that the caller spends on a page times nothing out."""
    from extraction.fetching.background import BackgroundFetcher

    with BackgroundFetcher(fetching.settings(urls)) as fetcher:
        asked = (fetcher.page(url, browser=fetching.browser != "never") for url in urls)
        pending = deque(islice(asked, FETCHED_AHEAD))
        while pending:
            pending.extend(islice(asked, 1))
            try:
                yield pending.popleft().result()
            except GidError as error:
                yield error
