"""Spots: where a value stands in a page, and the ways to take it out of its element."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from extraction.learning.features import Features
from extraction.learning.hooks import hooks_of, tag_test
from extraction.learning.labels import Text, texts_before
from extraction.learning.routes import Routes
from extraction.pages.text import tidy, visible_lines, visible_text
from extraction.pages.tree import Element
from extraction.specs.format import Path
from extraction.specs.paths import cut, evaluate
from extraction.specs.syntax import literal

SEPARATORS = ("\n", " / ", "|", "·", "•", ";", ", ", " — ", " – ", " - ", "/", ",", " ")
MAX_CUTS = 5
_EARLIER_PAIRS = re.compile(r"^.*[,;|·•] (?=[A-ZА-ЯЁ])")
_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")


class Taking(NamedTuple):
    """How the value is taken from an element: a Path whose XPath is only the last step, or empty."""

    path: Path = Path("")
    features: Features = ()


class Spot(NamedTuple):
    element: Element
    start: Text  # the labels are before it
    takings: tuple[Taking, ...] = (Taking(),)
    features: Features = ()


def whole_spot(element: Element, without: tuple[str, ...] = ()) -> Spot:
    return Spot(element, Text(element), (Taking(Path("", without=without), (("without", len(without)),)),))


def attribute_spot(element: Element, name: str) -> Spot:
    step = f"/@{name}" if re.fullmatch(r"[a-z][a-z0-9_-]*", name) else f"/@*[name()={literal(name)}]"
    return Spot(element, Text(element), (Taking(Path(step), (("attribute", 1),)),))


def text_node_spots(text: Text) -> Iterator[Spot]:
    """A value that is one of an element's own texts, beside its children."""
    owner = text.owner
    own = [it for it in (Text(owner), *(Text(child, True) for child in owner)) if it.raw.strip(" \t\r\n")]
    place = own.index(text) + 1
    steps = {f"/text()[normalize-space()][{place}]": min(place - 1, 2) + 0.5, "/text()": 0.0}
    if place == len(own) > 1:
        steps["/text()[normalize-space()][last()]"] = 1.5
    takings = (Taking(Path(step), (("text_node", 1), ("position", cost))) for step, cost in steps.items())
    yield Spot(owner, text, tuple(takings))
    if text.is_tail and text.element.tag != "br":
        beside = Taking(Path("/following-sibling::node()[1]/self::text()"), (("text_node", 1),))
        yield Spot(text.element, text, (beside,))


def part_spots(element: Element, value: str, without: tuple[str, ...] = ()) -> Iterator[Spot]:
    """A value that is only a part of an element's text."""
    lines = visible_lines(element, {part for xpath in without for part in evaluate(xpath, element)})
    cuts = (it for it in _cuts(lines, value) if cut(lines, it.path) == [value])
    takings = [Taking(replace(it.path, without=without), (("cut", 1), *it.features)) for it in cuts]
    if takings := list({it.path: it for it in takings}.values())[:MAX_CUTS]:
        inner = next((it for it in own_texts(element) if value in tidy(it.raw)), Text(element))
        yield Spot(element, inner if any(texts_before(inner, element)) else Text(element), tuple(takings))


def split_spots(element: Element, values: list[str]) -> Iterator[Spot]:
    """Several values that are written in one text: «драма, комедия»."""
    lines = visible_lines(element)
    head = " ".join(lines).partition(values[0])[0].strip()
    for separator in SEPARATORS:
        path = Path("", after=head, separator=separator)
        if set(values) <= set(cut(lines, path)):
            yield Spot(element, Text(element), (Taking(path, (("cut", 1),)),))
            return


def trimmed(spot: Spot, text: str, value: str) -> Spot:
    """The spot without a colon or bar at an end of its text, which the value does not have."""
    after = text[0] if text[0] in ":|" and not value.startswith(text[0]) else ""
    before = "|" if text.endswith("|") and "|" not in value else ""
    takings = (it._replace(path=replace(it.path, after=after, before=before)) for it in spot.takings)
    return spot._replace(takings=tuple(takings)) if after or before else spot


def own_texts(element: Element) -> list[Text]:
    return [Text(element), *(Text(child, True) for child in element)]


def leaving_out(element: Element, unwanted: Iterable[Element]) -> tuple[str, ...]:
    """XPaths from the element that take in these descendants and nothing that is shown."""
    parts = set(unwanted)
    rules = []
    for part in (it for it in element.iterdescendants("*") if it in parts and visible_text(it)):
        tag = tag_test(part)
        tried = [f".//{tag}[{hook.test}]" for hook in hooks_of(part)]
        tried += [f".//{tag}[contains(@style,'none')]", f".//{tag}[@hidden]", f".//{tag}"]
        for xpath in [*tried, "." + Routes().exact(element, part).xpath]:
            found = evaluate(xpath, element)
            if part in found and all(it in parts or not parts.isdisjoint(it.iterancestors()) for it in found):
                rules.append(xpath)
                break
    return tuple(dict.fromkeys(rules))


def _cuts(lines: list[str], value: str) -> Iterator[Taking]:
    for number, line in enumerate(lines):
        for found in list(re.finditer(re.escape(value), line))[:3]:
            head, tail = line[: found.start()].strip(), line[found.end() :].strip()
            for after in _starts(head or (lines[number - 1] if number else "")):
                for before in _ends(tail or ("" if after else " ".join(lines[number + 1 :]))):
                    is_label = sum(map(str.isalpha, after)) > 1
                    likeness = (1 if after.endswith(":") else 0.6) * is_label
                    features = (("cut_by_label", likeness), ("position", sum(map(str.isalpha, before)) > 1))
                    yield Taking(Path("", after=after, before=before), features)
    for separator in SEPARATORS:
        pieces = cut(lines, Path("", separator=separator))
        if value in pieces:
            place = pieces.index(value) + 1
            cost = 2 if separator == " " else 0.5
            yield Taking(Path("", separator=separator, piece=place), (("position", cost),))
            if place == len(pieces):
                yield Taking(Path("", separator=separator, piece=-1), (("position", cost),))
    if value in " ".join(lines) and not any(value in line for line in lines):
        yield Taking(Path("", before=_ends(" ".join(lines).partition(value)[2].strip())[0]))


def _starts(head: str) -> list[str]:
    """Endings of the text before the value that could stand before it on any page."""
    head = _EARLIER_PAIRS.sub("", head)
    tokens = list(_TOKEN.finditer(head))
    if not tokens:
        return [""]
    lasting = len(tokens)
    while lasting and len(tokens) - lasting < 5 and not tokens[lasting - 1].group().isdigit():
        lasting -= 1
    places = [place for place in range(lasting, len(tokens)) if tokens[place].group().isalpha()]
    return list(dict.fromkeys(head[tokens[place].start() :] for place in (*places[:1], *places[-1:], -1)))


def _ends(tail: str) -> list[str]:
    first = _TOKEN.match(tail)
    return [first.group() if first else ""]
