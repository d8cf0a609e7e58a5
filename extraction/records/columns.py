"""The columns of aligned records: texts, labelled values, links and pictures, each with its path."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from extraction.pages.figures import counted_word, is_cents
from extraction.pages.text import HEADINGS, visible_lines, visible_text
from extraction.pages.tree import Element
from extraction.records.pieces import is_one_value, is_running_text, text_before
from extraction.records.slots import STRUCK, Part, Slot, child_slots, top_slots
from extraction.specs.format import Path
from extraction.specs.rows import Record
from extraction.specs.syntax import literal

MAX_DEPTH = 25
MAX_SLOTS = 400
MAX_PLACES = 8  # more like parts in a record are a list of values, not columns

_LABEL = re.compile(r"(?:^|(?<=[,;|·•] ))([^\W\d][^\d:,;|·•]{0,30}):(?!//)")
_CONTROLS = frozenset({"button", "label", "option"})


@dataclass
class Column:
    path: Path
    slot: Slot
    holds: Literal["text", "link", "image"] = "text"
    label: str = ""  # what the page calls it
    many: bool = False
    in_series: bool = False  # one of several like parts that only their order tells apart
    fallbacks: list[Path] = field(default_factory=list)


def find_columns(records: Sequence[Record]) -> Iterator[Column]:
    """In the order of the page."""
    tops = top_slots(records)
    several = any(len(record.elements) > 1 for record in records)
    pending = [(slot, 0, False) for slot in reversed(tops)]
    for _ in range(MAX_SLOTS):
        if not pending:
            return
        slot, depth, read = pending.pop()
        if slot.tag in _CONTROLS:
            continue
        children = child_slots(slot) if depth < MAX_DEPTH else []
        yield from _addresses(slot)
        apart = children
        if not read:
            columns, apart = _texts(slot, children)
            yield from columns
        if several and not depth:
            yield from _loose_text(slot)
        pending.extend((child, depth + 1, read or child not in apart) for child in reversed(children))


def _addresses(slot: Slot) -> Iterator[Column]:
    if slot.tag == "a":
        yield Column(Path(f"{slot.xpath}/@href"), slot, "link", _key_of(slot))
    if slot.tag == "img":
        # Whichever attribute is there, the path's reader takes the real address of a lazy image.
        yield Column(Path(f"{slot.xpath}/@*[name()='src' or name()='data-src' or name()='srcset'][1]"), slot, "image")
        yield Column(Path(f"{slot.xpath}/@alt"), replace(slot, names=("alt",)))


def _texts(slot: Slot, children: list[Slot]) -> tuple[list[Column], list[Slot]]:
    """The slot's own columns, and the children that are still to be read."""
    if pairs := _terms(slot, children):
        return pairs, [child for child in children if child.tag not in ("dt", "dd")]
    if labelled := _labelled(slot):
        return labelled, []
    filled = [part for part in slot.parts if _has_own_text(part.element)]
    if any(map(_is_cents, children)):
        apart = [child for child in children if child.struck != slot.struck]
    elif is_one_value(slot, children):
        apart = []
    elif filled:
        apart = [child for child in children if not is_running_text(child)]
        if len(filled) < len(slot.parts) and max(slot.records.values()) > 1:
            slot = replace(slot, xpath=f"{slot.xpath}[text()[normalize-space()]]")
        slot = replace(slot, parts=filled)
    else:
        return [], children
    without = [child.step for child in apart if any(visible_text(part.element) for part in child.parts)]
    if not slot.struck and any("price" in name.lower() for name in slot.names):
        without += [STRUCK]
    return list(_by_place(slot, tuple(dict.fromkeys(without)))), apart


def _by_place(slot: Slot, without: tuple[str, ...]) -> Iterator[Column]:
    """Parts that only their order tells apart are columns only in the records that have them all."""
    counts = slot.records
    usual, votes = Counter(counts.values()).most_common(1)[0]
    if max(counts.values()) == 1 or (
        len({visible_text(part.element) for part in slot.parts}) == len(counts) and _are_copies(slot)
    ):
        yield Column(Path(slot.xpath, without=without), slot, label=_label_before(slot))
    elif 1 < usual <= MAX_PLACES and votes >= 0.7 * len(counts):
        full = [part for part in slot.parts if counts[part.record] == usual]
        for place in range(usual):
            one = replace(slot, parts=full[place::usual])
            xpath = f"({slot.xpath})[last()={usual}][{place + 1}]"
            if word := _own_word(one.parts, full):
                one = replace(slot, parts=[part for part in slot.parts if word in visible_text(part.element)])
                xpath = f"{slot.xpath}[contains(.,{literal(word)})]"
            yield Column(Path(xpath, without=without), one, label=_label_before(one), in_series=True)
    else:
        yield Column(Path(slot.xpath, without=without), slot, many=True)


def _own_word(parts: list[Part], everything: list[Part]) -> str:
    """What these parts count and the others do not, such as «км». It holds where a missing part shifts the rest."""
    words = [word for part in parts if (word := counted_word(visible_text(part.element)))]
    word, votes = Counter(words).most_common(1)[0] if words else ("", 0)
    holders = Counter(part.record for part in everything if word in visible_text(part.element))
    return word if votes >= 0.7 * len(parts) and max(holders.values()) == 1 else ""


def _are_copies(slot: Slot) -> bool:
    """As when a card holds its price once for phones and once for wide screens."""
    return len({(part.record, visible_text(part.element)) for part in slot.parts}) == len(slot.records)


def _is_cents(slot: Slot) -> bool:
    return all(is_cents(element, next(element.iterancestors())) for _, element in slot.parts)


def _terms(slot: Slot, children: list[Slot]) -> list[Column]:
    """A description list with several terms: each value is found by its term."""
    terms = [part for child in children if child.tag == "dt" for part in child.parts]
    if len(terms) <= len(slot.parts):
        return []
    found: dict[str, list[Part]] = defaultdict(list)
    for record, term in terms:
        if (value := term.getnext()) is not None and value.tag == "dd":
            found[str(term.xpath("normalize-space()"))].append(Part(record, value))
    return [
        Column(
            Path(f"{slot.xpath}/dt[normalize-space()={literal(term)}]/following-sibling::*[1]/self::dd"),
            replace(slot, parts=parts),
            label=term,
        )
        for term, parts in found.items()
        if term.isprintable()
    ]


def _labelled(slot: Slot) -> list[Column]:
    """Values that are found by their labels: «Вес: 2 кг», or a repeated pair of a name and a value."""
    repeated = max(slot.records.values()) > 1
    labels = [_labels_in(part.element, as_pair=repeated) for part in slot.parts]
    found: dict[str, list[Part]] = defaultdict(list)
    following: dict[str, str] = {}
    for part, own in zip(slot.parts, labels, strict=True):
        for label, after in own.items():
            found[label].append(part)
            following[label] = following.get(label) or after
    recurring = {label for label, parts in found.items() if len({part.record for part in parts}) > 1}
    labelled = sum(not recurring.isdisjoint(own) for own in labels)
    if not recurring or labelled < 0.9 * sum(bool(visible_text(part.element)) for part in slot.parts):
        return []
    columns = []
    for label, parts in found.items():
        opens = all(str(part.element.xpath("normalize-space()")).startswith(label) for part in parts)
        test = f"[starts-with(normalize-space(),{literal(label)})]" if opens and repeated else ""
        if not label.endswith(":"):
            test = f"[*[1][normalize-space()={literal(label)}]]"
        xpath = f"self::*{test}" if slot.xpath == "." else slot.xpath + test
        path = Path(xpath, after=label, before=following[label]) if label.endswith(":") else Path(f"{xpath}/*[last()]")
        columns.append(Column(path, replace(slot, parts=parts), label=label))
    return columns


def _labels_in(element: Element, *, as_pair: bool) -> dict[str, str]:
    """Each label, with the text that ends its value; none unless labels account for the whole element."""
    if len(element) > 12 or (element.tag == "dl" and element.get("data-key") is not None):
        return {}
    lines = visible_lines(element)
    if lines and _is_title(element, lines[0]):
        return {}
    labels = {}
    awaits_value = False
    for line in lines:
        found = list(_LABEL.finditer(line))
        if found and not found[0].start():
            for label, after in zip(found, [*found[1:], None], strict=True):
                labels[label[0]] = "" if after is None else line[after.start() - 2 : after.end()]
        elif not awaits_value:
            return _pair_label(element) if as_pair else {}
        awaits_value = line.endswith(":")
    return labels if not awaits_value or len(lines) > 1 else {}


def _is_title(element: Element, line: str) -> bool:
    """«Обзор: новый чайник» is a headline, though all the headlines may begin so."""
    return any(visible_text(part) == line for part in element.iter("a", *HEADINGS))


def _pair_label(element: Element) -> dict[str, str]:
    if not 2 <= len(element) <= 3 or _has_own_text(element) or element[0].find(".//a") is not None:
        return {}
    name = visible_text(element[0])
    is_name = 0 < len(name) <= 40 and name[0].isalpha() and name == element[0].xpath("normalize-space()")
    return {name: ""} if is_name and visible_text(element[-1]) else {}


def _label_before(slot: Slot) -> str:
    """The same words before the value, or in its tooltip, in every record."""
    if key := _key_of(slot):
        return key
    hints = {part.element.get("title") or part.element.get("aria-label") or "" for part in slot.parts}
    if len(hints) == 1 < len(slot.parts) and 0 < len(hint := hints.pop()) <= 25 and slot.tag != "a":
        return hint
    texts = set()
    for _, element in slot.parts[:12]:
        before = element.getprevious()
        text = text_before(element).strip() or ("" if before is None else visible_text(before))
        texts.add(text if text.endswith(":") or (before is not None and before.tag in ("dt", "th")) else "")
    return texts.pop() if len(texts) == 1 and len(next(iter(texts))) <= 40 else ""


def _key_of(slot: Slot) -> str:
    """In JSON or XML: the key that the value stands under in every record."""
    entries = (next(part.element.iterancestors("dl"), None) for part in slot.parts if slot.tag != "dt")
    keys = {"" if entry is None else entry.get("data-key", "") for entry in entries}
    return keys.pop() if len(keys) == 1 else ""


def _loose_text(slot: Slot) -> Iterator[Column]:
    """Text that stands between the siblings of a record."""
    if any(any(map(str.isalnum, part.element.tail or "")) for part in slot.parts):
        xpath = f"{slot.xpath}/following-sibling::node()[1]/self::text()"
        yield Column(Path(xpath), replace(slot, names=()), many=max(slot.records.values()) > 1)


def _has_own_text(element: Element) -> bool:
    return any(text and not text.isspace() for text in (element.text, *(child.tail for child in element)))
