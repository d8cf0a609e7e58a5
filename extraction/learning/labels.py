"""The texts around a value, and how much each looks like its label."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from extraction.language.folding import folded
from extraction.pages.text import NEVER_SHOWN
from extraction.pages.tree import Element
from extraction.specs.paths import LOOK_ALIKES
from extraction.specs.syntax import literal
from extraction.values.dates import WEEKDAYS

MAX_LABEL_CHARACTERS = 60
LABEL_TAGS = frozenset({"th", "dt", "label", "b", "strong", "h2", "h3", "h4", "h5", "h6", "caption", "legend"})
LABEL_CLASS = re.compile(r"label|name|key|title|term|head|caption", re.IGNORECASE)
# A forecast has every weekday on every page, yet today's value is under another one tomorrow. «Пн:» is a label.
_WEEKDAY = re.compile("|".join(WEEKDAYS), re.IGNORECASE)
_XML_SPACE = re.compile(r"[ \t\r\n]+")
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W\d_]+")
_STEM_LETTERS = 4
_WRAPPER_LEVELS = 4
_CAPTION_LEVELS = 2
_CAPTION_ELEMENTS = 5

_folded = lru_cache(maxsize=20_000)(folded)


class Text(NamedTuple):
    """A text node, which lxml keeps at the start of an element or after it."""

    element: Element
    is_tail: bool = False

    @property
    def raw(self) -> str:
        return (self.element.tail if self.is_tail else self.element.text) or ""

    @property
    def owner(self) -> Element:
        parent = self.element.getparent()
        return parent if self.is_tail and parent is not None else self.element


def texts_before(start: Text, top: Element) -> Iterator[Text]:
    """The texts within `top` that hold a letter or a digit, the nearest first."""
    element, is_tail = start
    while is_tail or element is not top:
        if is_tail:
            is_open = len(element) and element.tag not in NEVER_SHOWN
            element, is_tail = (element[-1], True) if is_open else (element, False)
        elif (previous := element.getprevious()) is not None:
            element, is_tail = previous, True
        elif (parent := element.getparent()) is not None:
            element = parent
        else:
            return
        raw = element.tail if is_tail else element.text
        if raw and not raw.isspace() and (is_tail or element.tag not in NEVER_SHOWN) and any(map(str.isalnum, raw)):
            yield Text(element, is_tail)


def text_after(element: Element, top: Element) -> Text | None:
    """The next text with a letter or a digit, if it is near: a caption under a number, or its unit."""
    for holder in islice((element, *element.iterancestors()), _CAPTION_LEVELS):
        if holder is top:
            break
        texts = [Text(holder, True)]
        for sibling in islice(holder.itersiblings(), _CAPTION_LEVELS):
            inner = islice(sibling.iter(), _CAPTION_ELEMENTS)
            texts += [*(Text(it) for it in inner if it.tag not in NEVER_SHOWN), Text(sibling, True)]
        if found := next((text for text in texts if any(map(str.isalnum, text.raw))), None):
            return found
    return None


def spaced(raw: str) -> str:
    """As XPath's `normalize-space` gives it: no-break spaces stay."""
    return _XML_SPACE.sub(" ", raw).strip(" ")


def label_key(raw: str) -> str:
    return _folded(raw.strip()[: 3 * MAX_LABEL_CHARACTERS])


def can_be_label(raw: str) -> bool:
    text = spaced(raw)
    if len(text) > MAX_LABEL_CHARACTERS or _WEEKDAY.fullmatch(text):
        return False
    return bool(_LETTER.search(text)) and text.replace("\xa0", "").isprintable()


def label_likeness(text: Text) -> float:
    """From 0 to 1, by its looks alone."""
    raw, owner = text.raw.strip(), text.owner
    if not can_be_label(raw):
        return 0.0
    if raw.endswith(":") or (owner.tail or "").lstrip().startswith(":"):
        return 1.0
    if any(map(str.isdigit, raw)) or len(raw.split()) > 5:
        return 0.0
    if owner.tag in ("a", "h1", "button", "option"):
        return 0.1
    holders = _holders(text)
    if any(it.tag in ("th", "dt", "label") or (it.tag == "td" and it.getprevious() is None) for it in holders):
        return 0.9
    if any(map(_starts_one_of_like_rows, holders)):
        return 0.8
    return 0.5 if any(it.tag in LABEL_TAGS or LABEL_CLASS.search(it.get("class", "")) for it in holders) else 0.2


def _holders(text: Text) -> list[Element]:
    """Its element, that one's parent, and further ancestors while they hold no other text."""
    holders = [text.owner, *islice(text.owner.iterancestors(), 1)]
    for ancestor in islice(text.owner.iterancestors(), 1, _WRAPPER_LEVELS):
        if any(raw.strip() and raw != text.raw for raw in islice(ancestor.itertext(), 20)):
            break
        holders.append(ancestor)
    return holders


def _starts_one_of_like_rows(element: Element) -> bool:
    """A table of labels and values that is made of `div`s."""
    row = element.getparent()
    if row is None or row.tag == "a" or row[0] is not element or not 2 <= len(row) <= 3 or (row.text or "").strip():
        return False
    return any(
        other is not None and len(other) > 1 and _look(other) == _look(row) and _look(other[0]) == _look(element)
        for other in (row.getprevious(), row.getnext())
    )


def _look(element: Element) -> tuple[object, str]:
    return element.tag, element.get("class", "").partition(" ")[0]


def stem_of(label: str) -> str:
    """What «Автор:» and «Авторы:» start with; empty for a label too short to be cut."""
    text = label.rstrip(": \xa0")
    stem = text[:-1] if text[-1:].lower() in "sыиаяьy" else text
    return stem if len(stem) >= _STEM_LETTERS else ""


def loose_test(label: str) -> str:
    """An XPath test of a text node for this label in any case, with look-alike letters, with or without a colon."""
    key = label_key(label)
    swaps = {":": " ", "\xa0": " "}
    for letter in filter(str.isalpha, key):
        for twin in LOOK_ALIKES.get(letter, letter):
            swaps |= {variant: LOOK_ALIKES.get(letter, letter)[0] for variant in (twin, twin.upper()[0])}
    swaps = {old: new for old, new in swaps.items() if old != new}
    wanted = spaced(key.translate(str.maketrans(swaps)))
    old, new = literal("".join(swaps)), literal("".join(swaps.values()))
    return f"normalize-space(translate(.,{old},{new}))={literal(wanted)}"


@lru_cache(maxsize=20_000)
def name_likeness(name: str, text: str) -> float:
    """How far two short texts are made of the same words, whatever their endings."""
    ours, theirs = _stems(name), _stems(text)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours and theirs else 0.0


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in _WORD.findall(label_key(re.sub("(?<=[a-z])(?=[A-Z])", " ", text)))}
