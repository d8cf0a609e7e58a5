"""The SOURCE arguments as documents: a URL, a file, a folder, standard input, or JSON Lines."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from extraction.cli.answers import Answers
from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.pages.saved import MAX_FILE_BYTES, decoded, saved_page

PAGE_ENDINGS = frozenset({".html", ".htm", ".xhtml", ".xml", ".rss", ".atom", ".json", ".txt", ".md"})


class Document(msgspec.Struct, frozen=True):
    source: str
    url: str | None = None
    text: str | None = None
    html: str | None = None
    fields: dict[str, list[str]] | None = None
    label: str | None = None
    summary: str | None = None

    @property
    def is_remote(self) -> bool:
        return self.text is None and self.html is None and "://" in self.source

    def local_page(self) -> Page:
        url = self.url or (self.source if "://" in self.source else "")
        if self.html is not None:
            return Page(self.html, url)
        if self.text is not None:
            return Page.from_text(self.text, url)
        try:
            with Path(self.source).open("rb") as file:
                return saved_page(file.read(MAX_FILE_BYTES + 1), self.source, url)
        except OSError as error:
            raise GidError(say("The file cannot be read: %(reason)s.", reason=error.strerror)) from error


def read_documents(sources: Iterable[str], answers: Answers) -> Iterator[Document]:
    for source in sources:
        try:
            yield from _documents_in(source, answers)
        except OSError as error:
            answers.fail(source, say("The file cannot be read: %(reason)s.", reason=error.strerror))
        except GidError as error:
            answers.fail(source, error)


def _documents_in(source: str, answers: Answers) -> Iterator[Document]:
    if "://" in source:
        yield Document(source)
    elif source == "-":
        text = decoded(sys.stdin.buffer.read())
        if text.lstrip().startswith("{"):
            yield from _json_lines(source, text, answers)
        else:
            yield Document(source, html=text) if text.lstrip().startswith("<") else Document(source, text=text)
    elif Path(source).is_dir():
        found = sorted(path for path in Path(source).rglob("*") if path.suffix.lower() in PAGE_ENDINGS)
        if not found:
            raise GidError(say("The folder holds no pages."))
        yield from (Document(str(path)) for path in found)
    elif source.lower().endswith(".jsonl"):
        yield from _json_lines(source, decoded(Path(source).read_bytes()), answers)
    else:
        yield Document(source)


def _json_lines(source: str, text: str, answers: Answers) -> Iterator[Document]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            yield msgspec.json.decode(line, type=Document)
        except msgspec.DecodeError as error:
            answers.fail(source, say("Line %(number)s is not a document: %(reason)s.", number=number, reason=error))
