"""A URL as the guard, the pace and the credentials all read it."""

from urllib.parse import quote

from yarl import URL

from extraction.fetching.errors import FetchError
from extraction.messages import say

_LEFT_IN_A_QUERY = "!$%&()*+,/:;=?@[\\]^`{|}"


def web_url(text: str, base: URL | None = None) -> URL:
    """Only http and https, with a host. Anything else is refused here, before a socket is thought of."""
    try:
        url = URL(text.strip()) if base is None else base.join(URL(text.strip()))
        whole = bool(url.raw_host and url.port)
    except ValueError:
        url, whole = URL(), False
    if url.scheme not in ("http", "https", ""):
        raise FetchError(say("Only http and https addresses can be fetched."), "disallowed")
    if not (url.scheme and whole):
        raise FetchError(say("This is not a web address. It should look like https://example.org/page."))
    return _with_query_as_written(url, text.strip().partition("#")[0].partition("?")[2])


def host_port(url: URL) -> str:
    return pair(url.raw_host or "", url.port or 0)


def pair(host: str, port: int) -> str:
    """The form in which hosts are listed: `example.org:443`, `[::1]:8000`."""
    host = host.lower().rstrip(".")
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def origin_of(url: URL) -> str:
    return f"{url.scheme}://{url.host_port_subcomponent}"


def same_site(first: str, second: str) -> bool:
    """Whether two hosts share their last two labels, as `www.` and `api.` of one site do."""
    return first == second or (first.split(".")[-2:] == second.split(".")[-2:] and first[-1:].isalpha())


def _with_query_as_written(url: URL, query: str) -> URL:
    """yarl respells escapes, which breaks signed links. A browser only adds the missing ones."""
    if not query:
        return url
    return URL.build(
        scheme=url.scheme,
        authority=url.raw_authority,
        path=url.raw_path,
        query_string=quote(query, _LEFT_IN_A_QUERY, errors="replace"),
        fragment=url.raw_fragment,
        encoded=True,
    )
