"""The attributes of an element that are likely to be the same on every page of its class."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from extraction.learning.features import Features, score
from extraction.learning.labels import spaced
from extraction.pages.tree import Element
from extraction.specs.syntax import literal

MAX_VALUE_CHARACTERS = 80
MAX_HOOKS = 6  # of one element

_KINDS = {
    "itemprop": "microdata", "itemtype": "microdata", "property": "microdata", "rel": "data_attribute",
    "id": "id", "class": "class", "name": "data_attribute", "role": "data_attribute", "for": "data_attribute",
    "title": "data_attribute", "aria-label": "data_attribute", "alt": "data_attribute",
}  # fmt: skip
_NEVER = re.compile(
    r"on|data-gid|data-v-|_ng|style$|content$|datetime$|value$|.*src|data-react|js|aria-.*(?:by|controls|owns)$"
)
_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_MODULE_CLASS = re.compile(r"([A-Za-z][\w-]*?_[A-Za-z-]+_{2,3})(?![a-z_-]+$)[\w-]{5,6}")  # styles_title__3xK9a
_GENERATED_PREFIX = re.compile(r"(?:css|sc|jsx|svelte|emotion|astro)-")
_GENERATED_TWIN = re.compile(r"[A-Za-z]{5,7}|e[a-z0-9]{6,9}\d")  # comes with such a prefixed word
_PIECE = re.compile(r"[^\W_]+")
_HASH = re.compile(r"\d{3}|\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]{2}|^\d+[A-Za-z]{4}|[a-z][A-Z]{1,2}[a-z]?[A-Z].?[A-Z]")
_LINK_PATTERN = re.compile(r"^(?:mailto|tel):|(?<![/:])/[A-Za-z_.-]{3,}[/?]")


class Hook(NamedTuple):
    attribute: str
    value: str
    match: Literal["whole", "word", "part"]
    features: Features

    @property
    def test(self) -> str:
        if self.match == "whole":
            return f"@{self.attribute}={literal(self.value)}"
        if self.match == "word":
            return f"contains(concat(' ',normalize-space(@{self.attribute}),' '),{literal(f' {self.value} ')})"
        return f"contains(@{self.attribute},{literal(self.value)})"

    def accepts(self, value: str) -> bool:
        if self.match == "whole":
            return value == self.value
        return self.value in value and (self.match == "part" or self.value in value.split())


def hooks_of(element: Element) -> list[Hook]:
    """The most trusted first."""
    found = [hook for name, value in element.items() if len(value) < 1000 for hook in _hooks(name, value)]
    return sorted(found, key=lambda hook: -score(hook.features))[:MAX_HOOKS]


def tag_test(element: Element) -> str:
    tag = str(element.tag)
    return tag if _NAME.fullmatch(tag) else f"*[name()={literal(tag)}]"


def kind_of(element: Element) -> tuple[str, frozenset[str]]:
    """Its tag, and those words of its class and microdata name that are not generated."""
    return str(element.tag), _class_words(element.get("class"), element.get("itemprop"))


@lru_cache(maxsize=20_000)
def _class_words(*values: str | None) -> frozenset[str]:
    words = (lasting_start(word) for value in values if value for word in value.split())
    return frozenset(word.rstrip("0123456789") for word in words if word)  # day-3 and day-4 are one kind


@lru_cache(maxsize=20_000)
def _hooks(name: str, value: str) -> tuple[Hook, ...]:
    if not _NAME.fullmatch(name) or _NEVER.match(name) or not spaced(value).isprintable():
        return ()
    if name == "href":
        pattern = _LINK_PATTERN.search(value)
        return (Hook(name, pattern.group(), "part", (("link_pattern", 1),)),) if pattern else ()
    kind = _KINDS.get(name, "data_attribute" if name.startswith("data-") else "other_attribute")
    words = value.split() if name in ("class", "itemprop") else [value]
    has_twin = any(map(_GENERATED_PREFIX.match, words))
    starts = ["" if has_twin and _GENERATED_TWIN.fullmatch(word) else lasting_start(word) for word in words]
    hooks = []
    if value.strip() and value.isprintable() and starts == words:
        hooks.append(_hook(name, value, "whole", kind))
    for word, start in zip(words, starts, strict=True):
        if start and start != word:
            hooks.append(_hook(name, start, "part", kind))
        elif start and (name == "class" or len(words) > 1):
            hooks.append(_hook(name, word, "word", kind))
    return tuple(hook for hook in hooks if len(hook.value) <= MAX_VALUE_CHARACTERS and hook.value.isprintable())


def _hook(name: str, value: str, match: Literal["whole", "word", "part"], kind: str) -> Hook:
    features: Features = ((kind, 1),)
    if any(map(str.isdigit, value)):
        features += (("numbered_hook", 1),)
    if match == "word":
        features += (("class_word", 1),)
    return Hook(name, value, match, features)


def lasting_start(word: str) -> str:
    """The word up to its hash or serial number; empty where too little comes before that."""
    if module := _MODULE_CLASS.fullmatch(word):
        return module[1]
    if _GENERATED_PREFIX.match(word):
        return ""
    for piece in _PIECE.finditer(word):
        if _HASH.search(piece.group()):
            start = word[: piece.start()]
            return start if sum(map(str.isalpha, start)) >= 4 else ""
    return word
