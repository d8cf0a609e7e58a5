"""Sample sites, for a first try with no internet and for the tests. One server holds them all: see `app`."""

SITES = ("weather", "meteo", "rates", "shop", "science", "herald")
SAMPLE_QUERIES = {  # each with its caption for those who read no Russian
    "погода в Москве": "weather",
    "курсы валют": "exchange rates",
    "купить чайник": "kettles",
    "новости науки": "science news",
}


def hosts(port: int) -> list[str]:
    """What the guard must allow for the samples to be read."""
    return [f"{name}.localhost:{port}" for name in (*SITES, "search")]


def site_url(name: str, port: int) -> str:
    """The front page, with its closing slash."""
    return f"http://{name}.localhost:{port}/"


def search_url(port: int) -> str:
    """A search over the sites that answers as SearXNG does."""
    return site_url("search", port).rstrip("/")
