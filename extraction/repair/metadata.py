"""What a page says about itself in its title, meta tags and JSON-LD. It seldom changes with the design."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import unescape

from extraction.pages.tree import Element

# Open Graph, Dublin Core and schema.org have different names for one thing.
_SAME_ROLE = {"headline": "title", "name": "title", "creator": "author", "tag": "keywords", "tags": "keywords"}
_ONLY_WRAP = frozenset({"@graph", "@value", "name", "text", "value", "itemlistelement", "mainentity"})
# Only the page's own subject has the page's title for its name.
_NOT_THE_SUBJECT = {"Person": "author", "Organization": "publisher", "WebSite": "site", "BreadcrumbList": "breadcrumb"}
_MAX_TEXTS_IN_ROLE = 60
_TAG = re.compile(r"<[^<>]*>")
_WORD = re.compile(r"\w+")
_TITLE_PARTS = re.compile(r" [|–—·•-] ")
_LEAST_OVERLAP = 0.4


def word_set(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


class Metadata:
    def __init__(self, root: Element) -> None:
        by_role: dict[str, dict[frozenset[str], None]] = defaultdict(dict)
        for role, text in _statements(root):
            if not text.startswith(("http", "/")) and len(by_role[role]) < _MAX_TEXTS_IN_ROLE:
                by_role[role][word_set(unescape(_TAG.sub(" ", text)))] = None
        self.roles = frozenset(by_role)
        self.title_words = frozenset(word for words in by_role.get("title", ()) for word in words if len(word) > 3)
        self._entries: list[tuple[str, int]] = []  # a role, and the number of words in one of its texts or in all
        self._entries_with: dict[str, list[int]] = defaultdict(list)
        for role, texts in by_role.items():
            whole = frozenset[str]().union(*texts)
            for words in {*texts, whole}:
                for word in words:
                    self._entries_with[word].append(len(self._entries))
                self._entries.append((role, len(words)))

    def roles_of(self, texts: Sequence[str]) -> dict[str, float]:
        """How nearly the texts say what each role says, from 0 to 1."""
        words = word_set(" ".join(texts))
        overlaps: dict[str, float] = {}
        for entry, shared in Counter(at for word in words for at in self._entries_with.get(word, ())).items():
            role, size = self._entries[entry]
            overlap = 2 * shared / (size + len(words))
            if overlap > overlaps.get(role, _LEAST_OVERLAP):
                overlaps[role] = overlap
        return overlaps


def _statements(root: Element) -> Iterator[tuple[str, str]]:
    for element in root.iter("title", "meta", "script"):
        if element.tag == "meta":
            key = element.get("property") or element.get("name") or element.get("itemprop") or ""
            yield from _stated(
                re.split(r"[:._-]", key.lower().replace("site_name", "site"))[-1], element.get("content")
            )
        elif element.tag == "title" and next(element.iterancestors("svg"), None) is None:
            yield from _stated("title", element.text)
        elif element.get("type") == "application/ld+json":
            yield from _linked_data(element.text or "")


def _stated(key: str, text: str | None) -> Iterator[tuple[str, str]]:
    role = _SAME_ROLE.get(key, key)
    if role and text:
        yield role, text
        if role == "title":  # without the site's name
            yield role, max(_TITLE_PARTS.split(text), key=len)


def _linked_data(source: str) -> Iterator[tuple[str, str]]:
    try:
        pending: list[tuple[str, object]] = [("", json.loads(source, strict=False, parse_int=str, parse_float=str))]
    except (ValueError, RecursionError):
        return
    while pending:
        key, value = pending.pop()
        if isinstance(value, str) and not key.startswith("@"):
            yield from _stated(key, value)
        elif isinstance(value, list):
            pending.extend((key, item) for item in reversed(value))
        elif isinstance(value, dict):
            owner = key or _NOT_THE_SUBJECT.get(str(value.get("@type")), "")
            for name, item in value.items():
                inherits = name.lower() in _ONLY_WRAP and (owner or name != "name")
                pending.append((owner if inherits else name.lower(), item))
