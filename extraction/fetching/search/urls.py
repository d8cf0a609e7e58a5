"""Addresses without what only tracks the reader, and when two of them mean one page."""

import re
from urllib.parse import unquote, urlsplit, urlunsplit

from extraction.pages.page import site_of

TRACKING = re.compile(
    r"utm_\w*|_openstat|_ga|_gl|[dgy]clid|ysclid|ymclid|fbclid|msclkid|[gw]braid|srsltid|igshid|mc_[ce]id|etext|erid",
    re.IGNORECASE,
)
DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def clean_url(url: str) -> str:
    """Empty unless it is an http(s) address. What is kept is spelled as it came, since sites differ in encodings."""
    try:
        scheme, host, path, query, fragment = urlsplit(url.strip())
    except ValueError:
        return ""
    host = host.rpartition("@")[2].lower()
    if scheme not in DEFAULT_PORTS or not host:
        return ""
    kept = [pair for pair in query.split("&") if pair and not TRACKING.fullmatch(pair.partition("=")[0])]
    route = fragment if fragment.startswith(("!", "/")) else ""  # a script's own page, not a place on this one
    return urlunsplit((scheme, host.removesuffix(DEFAULT_PORTS[scheme]), path or "/", "&".join(kept), route))


def page_key(url: str) -> str:
    """The same for addresses that differ only in scheme, `www.`, a last slash, quoting or order of parameters."""
    url = clean_url(url)
    _, _, path, query, route = urlsplit(url)
    rest = f"{path.rstrip('/')}?{'&'.join(sorted(query.split('&')))}#{route}"
    return site_of(url) + unquote(rest, errors="backslashreplace")
