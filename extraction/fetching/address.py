"""A URL as the guard, the pace and the credentials all read it."""

from yarl import URL

from extraction.fetching.errors import FetchError
from extraction.messages import say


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
    return url


def host_port(url: URL) -> str:
    return pair(url.raw_host or "", url.port or 0)


def pair(host: str, port: int) -> str:
    """The form in which hosts are listed: `example.org:443`, `[::1]:8000`."""
    host = host.lower().rstrip(".")
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def origin_of(url: URL) -> str:
    return f"{url.scheme}://{url.host_port_subcomponent}"
