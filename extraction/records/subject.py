"""A page about one thing has lists too: teasers, comments, like goods. They must score higher to be offered."""

import re
from bisect import bisect_left
from itertools import accumulate, islice

from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.pages.tree import Element
from extraction.records.measures import PARAGRAPH, Masses

WEIGHTS = {
    "follows the page's own text": -4.0,
    "on a page that declares one thing": -3.5,
    "comments on it": -4.0,
}
FULL_TEXT = 1500  # characters of paragraphs
LEAD = 300
NAMED_LEVELS = 4

_ONE_THING = re.compile(r"article|product|book|video\.\w+", re.IGNORECASE)
_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)')
_ONE_SCHEMA = re.compile(r"\w*Article|BlogPosting|Product|Recipe|Movie|Book")
_LIST_SCHEMAS = frozenset({"ItemList", "CollectionPage", "SearchResultsPage", "AggregateOffer"})
_COMMENT_NAME = re.compile(r"comment|(?<!p)review|otzyv|disqus", re.IGNORECASE)
_WORD = re.compile(r"\w+")


class Subject:
    def __init__(self, page: Page, masses: Masses) -> None:
        self._ids = page.node_ids
        self._heading = _own_heading(page, masses)
        self._is_declared = _declares_one_thing(page)
        paragraphs = sorted((self._ids[it], mass.own) for it, mass in masses.items() if mass.own > PARAGRAPH)
        self._places = [place for place, _ in paragraphs]
        self._sums = [0, *accumulate(length for _, length in paragraphs)]

    def doubt(self, first: Element) -> float:
        """What to add to the score of the list that begins with this record."""
        has_subject = 1.0 if self._heading is not None else 0.5 * self._is_declared
        start = 0 if self._heading is None else self._ids[self._heading]
        place = self._ids[first]
        # What follows a list right under the heading is no sign: catalogues put a text for search engines there.
        before = self._text_between(start, place)
        own_text = before if place > start else self._text_between(start, len(self._ids))
        line = (first, *islice(first.iterancestors(), NAMED_LEVELS))
        is_comment = any(_COMMENT_NAME.search(f"{it.get('class')} {it.get('id')}") for it in line)
        signs = {
            "follows the page's own text": has_subject * min(1, before / FULL_TEXT),
            "on a page that declares one thing": has_subject * (self._is_declared and own_text > LEAD),
            "comments on it": has_subject * (is_comment and before > LEAD),
        }
        return sum(WEIGHTS[name] * amount for name, amount in signs.items())

    def _text_between(self, start: int, end: int) -> int:
        return max(0, self._sums[bisect_left(self._places, end)] - self._sums[bisect_left(self._places, start)])


def _own_heading(page: Page, masses: Masses) -> Element | None:
    """The longest `h1` that the title repeats. The site's name is repeated too, but it is a link."""
    title = set(_WORD.findall(page.title.lower()))

    def is_repeated(heading: Element) -> bool:
        words = set(_WORD.findall(visible_text(heading).lower()))
        return len(words & title) > len(words) / 2

    headings = (it for it in page.root.iter("h1") if it in masses and not masses[it].links and is_repeated(it))
    return max(headings, key=lambda it: masses[it].text, default=None)


def _declares_one_thing(page: Page) -> bool:
    scripts = page.root.iterfind(".//script[@type='application/ld+json']")
    types = {name for script in scripts for name in _SCHEMA_TYPE.findall(script.text or "")}
    kinds = [meta.get("content", "") for meta in page.root.iterfind(".//meta[@property='og:type']")]
    is_one = any(map(_ONE_THING.fullmatch, kinds)) or any(map(_ONE_SCHEMA.fullmatch, types))
    return is_one and _LIST_SCHEMAS.isdisjoint(types)
