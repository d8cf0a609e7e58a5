"""Anchors: the elements that a path starts from, and a page's index of them."""

from collections import defaultdict
from typing import NamedTuple
from weakref import WeakKeyDictionary

from extraction.learning.hooks import Hook
from extraction.learning.labels import MAX_LABEL_CHARACTERS, label_key, loose_test, spaced
from extraction.pages.page import Page
from extraction.pages.tree import Element
from extraction.specs.syntax import literal

_ENDING_CHARACTERS = 4  # what may follow a label's stem: «(s):»


class Anchor(NamedTuple):
    tag: str
    hook: Hook | None = None
    label: str = ""
    is_stem: bool = False  # the label may have another ending

    def step(self, *, loose: bool = False) -> str:
        if self.hook:
            return f"{self.tag}[{self.hook.test}]"
        if not self.label:
            return self.tag
        if self.is_stem:
            test = (
                f"starts-with(normalize-space(),{literal(self.label)})"
                f" and string-length(normalize-space())<={len(self.label) + _ENDING_CHARACTERS}"
            )
        else:
            test = loose_test(self.label) if loose else f"normalize-space()={literal(self.label)}"
        return f"{self.tag}[text()[{test}]]"


class PageIndex:
    """Finds what an anchor's XPath would, without a sweep of the page for each of hundreds of candidates."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._tags: dict[str, list[Element]] = {}
        self._attributes: dict[tuple[str, str], dict[str, list[Element]]] = {}
        self._texts: dict[str, dict[str, list[Element]]] = {}
        self._anchored: dict[Anchor, list[Element]] = {}

    def tagged(self, tag: str) -> list[Element]:
        if tag not in self._tags:
            self._tags[tag] = list(self._root.iter(tag))
        return self._tags[tag]

    def anchored(self, anchor: Anchor) -> list[Element]:
        if anchor not in self._anchored:
            self._anchored[anchor] = self._search(anchor)
        return self._anchored[anchor]

    def _search(self, anchor: Anchor) -> list[Element]:
        if hook := anchor.hook:
            values = self._by_attribute(anchor.tag, hook.attribute)
            if hook.match == "whole":
                return values.get(hook.value, [])
            return [it for value, group in values.items() if hook.accepts(value) for it in group]
        if not anchor.label:
            return self.tagged(anchor.tag)
        texts = self._by_text(anchor.tag)
        if anchor.is_stem:
            longest = len(anchor.label) + _ENDING_CHARACTERS
            alike = [text for text in texts if text.startswith(anchor.label) and len(text) <= longest]
        elif anchor.label in texts:
            alike = [anchor.label]
        else:
            key = label_key(anchor.label)
            alike = [text for text in texts if abs(len(text) - len(key)) <= 2 and label_key(text) == key]
        return [element for text in alike for element in texts[text]]

    def _by_attribute(self, tag: str, attribute: str) -> dict[str, list[Element]]:
        if (tag, attribute) not in self._attributes:
            values = defaultdict(list)
            for element in self.tagged(tag):
                if value := element.get(attribute):
                    values[value].append(element)
            self._attributes[tag, attribute] = dict(values)
        return self._attributes[tag, attribute]

    def _by_text(self, tag: str) -> dict[str, list[Element]]:
        if tag not in self._texts:
            texts = defaultdict(list)
            for element in self.tagged(tag):
                for raw in (element.text, *[child.tail for child in element]):
                    if raw and not raw.isspace() and len(raw.strip()) <= 3 * MAX_LABEL_CHARACTERS:
                        texts[spaced(raw)].append(element)
            self._texts[tag] = dict(texts)
        return self._texts[tag]


_INDEXES: WeakKeyDictionary[Page, PageIndex] = WeakKeyDictionary()


def index_of(page: Page) -> PageIndex:
    """It lasts as long as the page does."""
    if (index := _INDEXES.get(page)) is None:
        index = _INDEXES[page] = PageIndex(page.root)
    return index
