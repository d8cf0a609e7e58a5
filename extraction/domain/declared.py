"""What a page declares about its subject in schema.org microdata and JSON-LD."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from extraction.domain.labels import Label, general_label, read_label
from extraction.domain.layout import Layout, Span
from extraction.domain.statements import Clue, Statement
from extraction.pages.text import tidy
from extraction.pages.tree import Element

# The properties that things of many kinds have. Others are named by the label beside them, or in English by themselves.
_GENERAL_PROPERTIES = {
    "description": "description", "price": "price", "lowPrice": "price", "ratingValue": "rating",
    "ratingCount": "rating count", "author": "author", "datePublished": "date", "datePosted": "date", "brand": "brand",
    "manufacturer": "manufacturer", "model": "model", "sku": "sku", "category": "category", "color": "color",
    "material": "material", "weight": "weight", "width": "width", "height": "height", "depth": "depth", "size": "size",
    "duration": "duration", "productionDate": "production year", "startDate": "start date", "endDate": "end date",
    "streetAddress": "address", "addressLocality": "city", "addressCountry": "country", "telephone": "phone",
}  # fmt: skip
_TECHNICAL = re.compile(
    r"@.*|name|headline|value|position|text|inLanguage"
    r"|.*(?:[uU]rl|Currency|Rating|Body|Page|Modified|Created|Code|Count|Section|Items)"
)
_NOT_THE_SUBJECT = re.compile(r"Breadcrumb|WebSite|Organization|Review|Comment|ImageObject|VideoObject|Action|WP|Site")
_WITH_OWNER = re.compile(r"([a-z]{3,})([A-Z])(\w+)")
_DEEPEST = 6
_MOST_VALUES = 2000


def find_declared(layout: Layout) -> Iterator[Statement]:
    """A value that is declared but not shown is looked for among the texts of the page, so that it can be marked."""
    shown: dict[str, Span] = {}
    for element, text in layout.spans.items():
        if text.end - text.start < 80 and not layout.is_aside(element):
            shown.setdefault(layout[text], text)
    for name, value, span in islice(_properties(layout), _MOST_VALUES):
        label: Label | None
        if name in _GENERAL_PROPERTIES:
            label = general_label(_GENERAL_PROPERTIES[name], layout.language)
        elif layout.language == "en" and not _TECHNICAL.fullmatch(name):
            label = read_label(re.sub("(?<=[a-z])(?=[A-Z])", " ", name), "en")
        else:
            continue
        if label and value and not value.startswith(("http", "/")):
            span = span or (shown.get(value) if len(value) > 2 else None)
            clues = {Clue.DECLARED} if span else {Clue.DECLARED, Clue.NOT_SHOWN}
            yield Statement(label, (value,), (span,) if span else (), clues)


def _properties(layout: Layout) -> Iterator[tuple[str, str, Span | None]]:
    for element in layout.page.root.iterfind(".//*[@itemprop]"):
        if not _describes_subject(element) or layout.is_aside(element):
            continue
        name = _as_pages_say(element.get("itemprop", "").strip(), _types_above(element)[0])
        if element.get("itemscope") is not None:
            inner = element.find(".//*[@itemprop='name']")
            if inner is None or name not in _GENERAL_PROPERTIES:
                continue
            element = inner
        span = layout.spans.get(element)
        yield name, layout[span] if span else tidy(element.get("content", "")), span
    for script in layout.page.root.iterfind(".//script[@type='application/ld+json']"):
        try:
            data = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue  # the visible page still speaks for itself
        yield from ((name, value, None) for name, value in _in_json("", data, _DEEPEST))


def _as_pages_say(name: str, type: str) -> str:
    """A book's `bookFormat` is its format and `fatContent` is fat, so that they join the labels of other sites."""
    match = _WITH_OWNER.fullmatch(name)
    if match and match[1] in type.lower() and not _TECHNICAL.fullmatch(name) and name not in _GENERAL_PROPERTIES:
        return match[2].lower() + match[3]
    return name.removesuffix("Content")


def _types_above(element: Element) -> list[str]:
    return [it.get("itemtype", "") for it in element.iterancestors() if it.get("itemscope") is not None]


def _describes_subject(element: Element) -> bool:
    types = _types_above(element)
    return bool(types) and not _NOT_THE_SUBJECT.search(types[0]) and not any("Review" in it for it in types)


def _in_json(name: str, data: object, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(data, str | int | float):
        yield name, tidy(str(data))
    elif depth and isinstance(data, list):
        for item in data:
            yield from _in_json(name, item, depth - 1)
    elif depth and isinstance(data, dict):
        if name in _GENERAL_PROPERTIES:
            yield from _in_json(name, data.get("name", data.get("value")), depth - 1)
        elif not _NOT_THE_SUBJECT.search(str(data.get("@type"))):
            for inner, value in data.items():
                yield from _in_json(_as_pages_say(inner, str(data.get("@type"))), value, depth - 1)
