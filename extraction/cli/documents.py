"""The SOURCE arguments as documents: a URL, a file, a folder, standard input, JSON Lines, or a list of addresses."""

import re
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

import click
import msgspec

from extraction.cli.answers import Answers
from extraction.messages import GidError, Message, say
from extraction.pages.page import Page
from extraction.pages.saved import ARCHIVE_ENDINGS, MAX_FILE_BYTES, decoded, saved_from, saved_page
from extraction.pages.structured import structured_page
from extraction.records.ranges import expand_template

PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".xml", ".rss", ".atom", ".json", ".txt", ".md", *ARCHIVE_ENDINGS)
LINES_ENDINGS = (".jsonl", ".ndjson")
MAY_LIST_ADDRESSES = (".txt", ".csv", ".tsv", ".xlsx", ".dbf")
_DOCUMENT_KEY = re.compile(r'"source"\s*:')
_BARE_ADDRESS = re.compile(r"(?:www\.|[\w-]+(?:\.[\w-]+)*\.[^\W\d]{2,}/)")


class Document(msgspec.Struct, frozen=True):
    source: str
    url: str | None = None
    text: str | None = None
    html: str | None = None
    fields: dict[str, list[str] | str] | None = None
    label: str | None = None
    summary: str | None = None
    error: str | None = None  # from the command before this one in a pipe

    @property
    def is_remote(self) -> bool:
        return self.text is None and self.html is None and "://" in self.source

    @property
    def marks(self) -> dict[str, list[str]]:
        return {name: [it] if isinstance(it, str) else it for name, it in (self.fields or {}).items()}

    def local_page(self) -> Page:
        url = self.url or (self.source if "://" in self.source else "")
        if self.html is not None:
            return Page(self.html, url)
        if self.text is not None:
            return Page.from_text(self.text, url)
        return saved_page(_read(self.source, MAX_FILE_BYTES + 1), self.source, url)


def read_documents(sources: Iterable[str], answers: Answers) -> Iterator[Document]:
    for source in sources:
        try:
            for document in _documents_in(source):
                if (name := click.format_filename(document.source)) != document.source:
                    answers.fail(name, say("The file's name is not in UTF-8. Rename the file."))
                elif document.error:
                    answers.fail(name, document.error)
                else:
                    yield document
        except OSError as error:
            answers.fail(click.format_filename(source), _unreadable(source, error))
        except GidError as error:
            answers.fail(click.format_filename(source), error)


def _documents_in(source: str) -> Iterable[Document]:
    if "://" in source:
        return map(Document, expand_template(source, datetime.now().astimezone().date()))
    if source == "-":
        return _piped(source, sys.stdin.buffer.read())
    if Path(source).is_fifo():
        return _piped(source, _read(source))
    if Path(source).is_dir():
        return _folder(Path(source))
    if source.lower().endswith(LINES_ENDINGS):
        return _json_lines(source, decoded(_read(source)))
    if source.lower().endswith(MAY_LIST_ADDRESSES):
        return _listed(source, _read(source, MAX_FILE_BYTES + 1)) or [Document(source)]
    return [Document(source)]


def _piped(source: str, data: bytes) -> Iterable[Document]:
    """A pipe has no ending, so its content says what it is."""
    text = decoded(data).strip()
    if not text:
        raise GidError(say("Nothing came through the pipe. Check the command before this one."))
    if text.startswith("{") and _DOCUMENT_KEY.search(text):
        return _json_lines(source, text)
    if page := structured_page(text):
        return [Document(source, html=page.markup)]
    if text.startswith("{"):
        return _json_lines(source, text)
    if text.startswith("<"):
        return [Document(source, saved_from(text), html=text)]
    return _listed(source, data) or [Document(source, text=text)]


def _folder(folder: Path) -> list[Document]:
    found = sorted(path for path in folder.rglob("*") if path.suffix.lower() in PAGE_ENDINGS and path.is_file())
    # Beside NAME.html, a browser saves the page's frames and other parts in a folder.
    parts = {path.with_name(path.stem + ending) for path in found for ending in ("_files", ".files")}
    pages = [
        Document(str(path))
        for path in found
        if parts.isdisjoint(path.parents) and not any(name.startswith(".") for name in path.relative_to(folder).parts)
    ]
    if not pages:
        raise GidError(say("The folder holds no pages."))
    return pages


def _listed(source: str, data: bytes) -> list[Document]:
    from extraction.imports import listed_urls  # slow to import

    if urls := listed_urls(data, source):
        click.echo(f"{click.format_filename(source)}: read as a list of addresses ({len(urls)}).", err=True)
    return [Document(url) for url in urls]


def _json_lines(source: str, text: str) -> Iterator[Document]:
    if not text.strip():
        raise GidError(say("The file is empty."))
    if re.match(r"\s*(?:\[|\{\s*\n)", text):
        raise GidError(say("This is not JSON Lines. Put each document on a line of its own, with no array around."))
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip():
            continue
        try:
            yield msgspec.json.decode(line, type=Document)
        except (msgspec.DecodeError, RecursionError) as error:
            reason = say("Line %(number)s is not a document: %(reason)s.", number=number, reason=error)
            yield Document(source, error=str(reason))


def _read(name: str, limit: int = -1) -> bytes:
    try:
        with Path(name).open("rb") as file:
            return file.read(limit)
    except (OSError, ValueError) as error:  # ValueError: a name that no file can have
        raise GidError(_unreadable(name, error)) from error


def _unreadable(name: str, error: Exception) -> Message:
    if isinstance(error, FileNotFoundError) and _BARE_ADDRESS.match(name):
        return say("There is no such file. If this is a web address, begin it with https://.")
    return say("The file cannot be read: %(reason)s.", reason=getattr(error, "strerror", error))
