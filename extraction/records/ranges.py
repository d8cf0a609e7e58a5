"""URL templates: `{1..50}`, `{001..100}`, `{0..200..20}`, `{2026-01-01..today:%d.%m.%Y}`, `{today-7..today}`."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import product
from math import prod
from urllib.parse import quote

from extraction.messages import GidError, say

MAX_URLS = 100_000

# Other braces, such as JSON in a query, are a part of the address.
_RANGE = re.compile(r"\{\s*((?:[^{}\"]*\.\.|today|сегодня)[^{}\"]*)\}", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]{1,18}")
_FROM_TODAY = re.compile(r"(?:today|сегодня)\s*([-+]\s*[0-9]{1,5})?", re.IGNORECASE)
_RUSSIAN_DATE = re.compile(r"(\d\d)\.(\d\d)\.(\d{4})")
_DATE_FORMAT = re.compile(r"(?:[^%]*%-?[dmYyjbB])+[^%]*")


def expand_template(url: str, today: date) -> list[str]:
    """Every combination of the ranges, the last range changing fastest."""
    pieces, choices = _RANGE.split(url), []
    for number, piece in enumerate(pieces):
        choices.append(_values(piece, today) if number % 2 else [piece])
        _check_count(prod(map(len, choices)))
    return ["".join(parts) for parts in product(*choices)]


def expand_templates(urls: Iterable[str], today: date) -> list[str]:
    """Each address once. All the ranges together may give as many as one template may."""
    found, made = [], 0
    for url in urls:
        expanded = expand_template(url, today) if "{" in url else [url]
        _check_count(made := made + len(expanded) - 1)
        found += expanded
    return list(dict.fromkeys(found))


def counts_from_today(url: str) -> bool:
    return any(_FROM_TODAY.search(written) for written in _RANGE.findall(url))


def _values(written: str, today: date) -> list[str]:
    bounds, has_format, date_format = written.partition(":")
    parts = [part.strip() for part in bounds.split("..")]
    first, last, step = parts[0], parts[:2][-1], (parts[2] if len(parts) > 2 else "1")
    if len(parts) > 3 or not _NUMBER.fullmatch(step) or not int(step):
        raise _not_a_range(written)
    if _NUMBER.fullmatch(first) and _NUMBER.fullmatch(last) and not has_format:
        width = max((len(bound) for bound in (first, last) if bound.startswith("0")), default=0)
        return [str(number).zfill(width) for number in _steps(int(first), int(last), int(step))]
    if has_format and not _DATE_FORMAT.fullmatch(date_format):
        raise GidError(say("Write the date format in %(range)s as in %(example)s.", range=written, example="%d.%m.%Y"))
    try:
        start, end = (_day(bound, today).toordinal() for bound in (first, last))
    except ValueError:
        raise _not_a_range(written) from None
    days = map(date.fromordinal, _steps(start, end, int(step)))
    # A format without the day names each month or year once.
    return list(dict.fromkeys(quote(day.strftime(date_format or "%Y-%m-%d"), safe="/:,=&+") for day in days))


def _day(written: str, today: date) -> date:
    if relative := _FROM_TODAY.fullmatch(written):
        return today + timedelta(days=int((relative[1] or "0").replace(" ", "")))
    return date.fromisoformat(_RUSSIAN_DATE.sub(r"\3-\2-\1", written))


def _steps(first: int, last: int, step: int) -> range:
    steps = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    _check_count(len(steps))
    return steps


def _check_count(count: int) -> None:
    if count > MAX_URLS:
        raise GidError(say("The template gives more than %(limit)s addresses. Narrow its ranges.", limit=MAX_URLS))


def _not_a_range(written: str) -> GidError:
    return GidError(
        say(
            "%(range)s is not a range. Write it as {1..50}, {0..200..20} or {2026-01-01..today}.",
            range=f"{{{written[:80]}}}",
        )
    )
