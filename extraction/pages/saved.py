"""A file's bytes as a page."""

import email
import re

import chardet

from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.pages.structured import structured_page

MAX_FILE_BYTES = 50 * 2**20
ARCHIVE_ENDINGS = (".mhtml", ".mht")  # what a browser saves as “a single file”
# Chrome and Edge note the address in one way, and the SingleFile extension in another.
_SAVED_FROM = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(https?://\S+)\s")
_NOTE_WITHIN_CHARACTERS = 4096


def decoded(data: bytes) -> str:
    """A saved file has no header, and its meta tag often lies, so the bytes decide."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None or data.startswith(b"%PDF"):
        raise GidError(say("This is not a web page or a text file."))
    return data.decode(encoding, errors="replace")


def saved_page(data: bytes, name: str, url: str = "") -> Page:
    if len(data) > MAX_FILE_BYTES:
        raise GidError(say("The file is larger than %(limit)s MB.", limit=MAX_FILE_BYTES // 2**20))
    if name.lower().endswith(ARCHIVE_ENDINGS):
        return _archived_page(data, url)
    text = decoded(data)
    if not text.strip():
        raise GidError(say("The file is empty."))
    if name.lower().endswith((".txt", ".md")):
        return Page.from_text(text, url)
    page = structured_page(text, url)
    if page is None and name.lower().endswith(".json"):
        raise GidError(say("The file is not valid JSON. Check that it was saved whole."))
    return page or Page(text, url or saved_from(text))


def saved_from(markup: str) -> str:
    """The address that the browser noted at the top of the file, if it did."""
    note = _SAVED_FROM.search(markup, 0, _NOTE_WITHIN_CHARACTERS)
    return note[1] if note else ""


def _archived_page(data: bytes, url: str) -> Page:
    for part in email.message_from_bytes(data).walk():
        if part.get_content_type() == "text/html" and isinstance(markup := part.get_payload(decode=True), bytes):
            address = str(part.get("Content-Location", ""))
            return Page(decoded(markup), url or (address if address.startswith(("http://", "https://")) else ""))
    raise GidError(say("This is not a web page or a text file."))
