"""A class's name: what the addresses of its pages have in common."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from urllib.parse import parse_qsl, unquote, urlsplit

from extraction.pages.page import site_of


def url_pattern(urls: Iterable[str]) -> str:
    """Such as `example.org/catalog/*/item-*.html`. Empty when no page has an address."""
    addresses = [url for url in urls if site_of(url)]
    if not addresses:
        return ""
    site = Counter(map(site_of, addresses)).most_common(1)[0][0]
    parts = [urlsplit(url) for url in addresses if site_of(url) == site]
    path = _path_pattern([unquote(part.path or "/").split("/") for part in parts])
    query = _query_pattern([dict(parse_qsl(part.query)) for part in parts])
    return f"{site}{path}?{query}" if query else site + path


def _path_pattern(paths: Sequence[list[str]]) -> str:
    if len({len(path) for path in paths}) == 1:
        return "/".join(_step_pattern(steps) for steps in zip(*paths, strict=True))
    shared = []
    for steps in zip(*paths, strict=False):
        if len(set(steps)) > 1:
            break
        shared.append(steps[0])
    return "/".join([*shared, "*"])


def _step_pattern(steps: Sequence[str]) -> str:
    if len(set(steps)) == 1:
        return steps[0]
    first_word = {step[: step.find("-") + 1] for step in steps}
    ending = {PurePosixPath(step).suffix for step in steps}
    return "*".join(shared.pop() if len(shared) == 1 else "" for shared in (first_word, ending))


def _query_pattern(queries: Sequence[dict[str, str]]) -> str:
    values = {name: {query.get(name) for query in queries} for name in queries[0]}
    return "&".join(
        f"{name}={seen.pop() if len(seen) == 1 else '*'}" for name, seen in values.items() if None not in seen
    )
