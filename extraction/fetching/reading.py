"""A server's answer as a page."""

from collections.abc import Mapping
from dataclasses import replace

from multidict import CIMultiDict
from w3lib.encoding import html_encoding, html_to_unicode

from extraction.fetching.errors import FetchError, empty_page, status_error
from extraction.fetching.response import Response
from extraction.messages import say
from extraction.pages.page import Page, site_of
from extraction.pages.structured import structured_page

HTML_TYPES = frozenset({"text/html", "application/xhtml+xml", ""})
TEXT_TYPE_WORDS = ("text/", "xml", "json", "javascript")


def with_encoding(response: Response, encodings: Mapping[str, str]) -> Response:
    """The user's encoding for a site goes into the header, where it also binds the browser."""
    encoding = encodings.get(site_of(response.url)) if encodings else None
    return _with_charset(response, encoding) if encoding else response


def with_encoding_stated(response: Response) -> Response:
    """So that the browser reads the bytes as we did, and makes no guess of its own."""
    return _with_charset(response, html_encoding(response.headers.get("Content-Type"), response.body, url=response.url))


def _with_charset(response: Response, encoding: str) -> Response:
    headers = CIMultiDict(response.headers)
    headers["Content-Type"] = f"{response.mime or 'text/html'}; charset={encoding}"
    return replace(response, headers=headers)


def read_page(response: Response) -> tuple[Page, bool]:
    """The page, and whether it is HTML. Data and plain text have nothing for a browser to run."""
    if not 200 <= response.status < 300:
        raise status_error(response.status)
    mime = response.mime
    if mime == "application/pdf" or response.body.startswith(b"%PDF"):
        raise FetchError(say("This is a PDF file, not a web page. Give the address of a page."))
    _, text = html_to_unicode(response.headers.get("Content-Type"), response.body, url=response.url)
    if not text or text.isspace():
        raise empty_page()
    page = structured_page(text, response.url)
    if page is None and mime in HTML_TYPES:
        return Page(text, response.url, "http"), True
    if page is None and not any(word in mime for word in TEXT_TYPE_WORDS):
        raise FetchError(say("This is a file of type %(type)s, not a web page. Give the address of a page.", type=mime))
    if page is None and "json" in mime:
        raise FetchError(say("The site sent broken JSON. Try again later."))
    return replace(page or Page.from_text(text, response.url), via="http"), False
