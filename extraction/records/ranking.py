"""How much a candidate looks like the page's main list. Above zero it is a list; below, a menu, prose or layout."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import log, sqrt
from statistics import fmean, median
from typing import NamedTuple

from extraction.pages.appearance import is_undisplayed
from extraction.pages.structured import TREE_CLASS
from extraction.pages.text import HEADINGS
from extraction.pages.tree import Element, common_ancestor
from extraction.records.candidates import Candidate
from extraction.records.measures import FRAME_TAGS, Mass, Masses, likeness
from extraction.records.paging_words import SLIDER_NAME
from extraction.records.steps import spread
from extraction.records.tables import holds_data
from extraction.specs.rows import Record

SAMPLE = 16

WEIGHTS = {
    "bias": -13.0,
    "share of the text": 3.0,
    "share of the plain text": 3.0,
    "count": 1.5,
    "pieces": 1.0,
    "variety": 0.5,
    "length": 0.3,
    "regular": 2.0,
    "even": 1.5,
    "linked": 1.0,
    "pictured": 0.5,
    "titled": 0.5,
    "numbers": 0.7,
    "compact": 1.0,
    "named as a list": 0.7,
    "in a data tree": 6.0,
    "under headers": 4.0,
    "only links": -1.0,
    "lists inside": -1.5,
    "prose": -4.0,
    "sections of a text": -2.0,
    "labels and values": -2.0,
    "repeated text": -2.0,
    "in the frame": -3.0,
    "hidden": -1.5,
    "several siblings": -0.3,
    "starts with a title": 0.4,
    "cells": -2.0,
    "many paragraphs": -1.5,
    "only paragraphs": -2.0,
    "uneven runs": -3.0,
    "starts midway": -0.6,
    "beside an article": -1.5,
    "in a slider": -1.5,
    "above a pager": 1.5,
}

_EVIDENT = ("under headers", "above a pager", "in a data tree")
_FRAME_ROLES = frozenset({"navigation", "menu", "menubar", "banner", "contentinfo", "complementary", "tablist"})
_FRAME_NAME = re.compile(
    r"menu|(?<![a-z])nav(?:bar|igation)?(?![a-z])|footer|header|sidebar|breadcrumb|dropdown|filter|facet|pagin|pager"
    r"|social|share|cookie|modal|popup|related|recommend|similar|popular|trending|widget"
)
_PAGER_NAME = re.compile(r"pagin|paging|pager|page-?nav|load-?more")
_LIST_NAME = re.compile(r"result|product|goods|catalog|card|listing|offer|search|post|article|story|news|item")


class Ranked(NamedTuple):
    points: float
    candidate: Candidate
    is_evident: bool  # it has headers or a pager, so it is a list whatever else the page holds


def ranked(candidates: list[Candidate], top: Element, masses: Masses) -> list[Ranked]:
    """The best first. A list that only sorts another into groups, such as letters of an index, yields to it."""
    described = {candidate: features(candidate, top, masses) for candidate in candidates}
    points = {it: sum(WEIGHTS[name] * value for name, value in found.items()) for it, found in described.items()}
    best = max(points, key=points.__getitem__, default=None)
    for inner, found in described.items():
        if best and found["linked"] == 1 and found["regular"] > 0.8 and _is_grouped_by(inner, best, masses):
            points[inner] = max(points[inner], points[best] + 0.01 * found["count"])
    results = (Ranked(points[it], it, any(map(found.get, _EVIDENT))) for it, found in described.items())
    return sorted(results, key=lambda it: -it.points)


def _is_grouped_by(inner: Candidate, outer: Candidate, masses: Masses) -> bool:
    if outer.span > 1 or len(inner.firsts) < 1.3 * len(outer.firsts):
        return False
    groups = set(outer.firsts)
    sizes = Counter(next((above for above in it.iterancestors() if above in groups), None) for it in inner.firsts)
    inner_text, outer_text = (sum(masses[it].text for it in found.firsts) for found in (inner, outer))
    return None not in sizes and len(set(sizes.values())) > 1 and inner_text > 0.85 * outer_text


def features(candidate: Candidate, top: Element, masses: Masses) -> dict[str, float]:
    all_records = candidate.records() if candidate.span > 1 else None
    records = spread(all_records, SAMPLE) if all_records else [Record([it]) for it in spread(candidate.firsts, SAMPLE)]
    sample = [_mass_of(record, masses) for record in records]
    count, page = len(candidate.firsts), masses[top]
    holder = common_ancestor([record.elements[0] for record in records])
    lengths = [mass.text for mass in sample]
    text, link_text = count * fmean(lengths), count * fmean(mass.link_text for mass in sample)
    place = _place(records[0].elements[0], holder, page, masses)
    whole = page.text if place["in the frame"] else page.text - page.framed + masses[holder].framed
    return {
        "bias": 1.0,
        "share of the text": sqrt(min(1, text / max(whole, 1))),
        "share of the plain text": sqrt(min(1, max(0, text - link_text) / max(page.text - page.link_text, 1))),
        "count": log(min(count, 12)) + log(min(count, 100)) / 5,
        "even": min(1, median(lengths) / max(fmean(lengths), 1))
        * sqrt(sorted(lengths)[len(lengths) // 4] / max(median(lengths), 1)),
        "compact": min(1, text / max(masses[holder].text, 1)),
        "beside an article": min(1, max(0, page.paragraphs - masses[holder].paragraphs - 2) / 6),
        **(_run(records, masses) if candidate.span > 1 else {}),
        **_structure(sample),
        **_content(records, sample, masses),
        **place,
    }


def _mass_of(record: Record, masses: Masses) -> Mass:
    if len(record.elements) == 1:
        return masses[record.elements[0]]
    total = Mass()
    for element in record.elements:
        loose = len((element.tail or "").strip())
        total.add(Mass(text=loose, pieces=loose > 0, size=0))
        if element in masses:
            total.add(masses[element])
    return total


def _run(records: list[Record], masses: Masses) -> dict[str, float]:
    """Records of several siblings are made alike, unlike an article's stretches between two pictures."""
    parts = [[it for it in record.elements if it in masses and masses[it].text] for record in records]
    makes = Counter(tuple(element.tag for element in found) for found in parts)
    first = records[0].elements[0]
    before = next((it for it in first.itersiblings(preceding=True) if it in masses and masses[it].text), None)
    is_cut = before is not None and any(
        it.tag == before.tag and it.get("class") == before.get("class") and masses[it].shape == masses[before].shape
        for it in parts[0][1:]
    )
    return {
        "several siblings": 1,
        "uneven runs": 1 - sum(count for _, count in makes.most_common(2) if count > 1) / len(records),
        "starts midway": is_cut + (len(parts[-1]) < len(parts[0])),
    }


def _structure(sample: list[Mass]) -> dict[str, float]:
    pieces, variety = median(mass.pieces for mass in sample), median(mass.shape.bit_count() for mass in sample)
    return {
        "pieces": log(min(max(pieces, 1), 5)),
        "variety": log(1 + min(variety, 12)),
        "length": log(1 + min(median(mass.text for mass in sample), 200)),
        "regular": fmean(likeness(mass.shape, sample[at - 1].shape) for at, mass in enumerate(sample)),
        "linked": fmean(mass.links > 0 for mass in sample),
        "pictured": fmean(mass.images > 0 for mass in sample),
        "titled": fmean(mass.headings == 1 for mass in sample),
        "many paragraphs": min(2, log(max(1, fmean(mass.paragraphs for mass in sample) / 1.5))),
        "only paragraphs": fmean(
            mass.paragraphs > 0 and not mass.links and mass.pieces < 3 + 3 * mass.paragraphs for mass in sample
        ),
        "only links": fmean(mass.link_text > 0.9 * mass.text and not mass.images for mass in sample),
        "lists inside": min(2, log(max(1, fmean(mass.size / (2 + mass.shape.bit_count()) for mass in sample) / 1.3))),
    }


def _content(records: list[Record], sample: list[Mass], masses: Masses) -> dict[str, float]:
    texts = [record.text for record, mass in spread(list(zip(records, sample, strict=True)), 6) if mass.size < 200]
    firsts = [record.elements[0] for record in records]
    return {
        "numbers": fmean([any(map(str.isdigit, text)) for text in texts] or [0]),
        "repeated text": 1 - len(set(texts)) / len(texts) if texts else 0,
        "prose": fmean(_is_prose(record, mass, masses) for record, mass in zip(records, sample, strict=True)),
        "sections of a text": fmean(
            _is_section(record, mass, masses) for record, mass in zip(records, sample, strict=True)
        ),
        "labels and values": fmean(2 <= mass.pieces <= 3 and not (mass.links or mass.images) for mass in sample),
        "starts with a title": fmean(bool(masses[it].links or masses[it].headings) for it in firsts),
        "cells": firsts[0].tag in ("td", "th") and median(mass.pieces for mass in sample) < 2,
    }


def _is_prose(record: Record, mass: Mass, masses: Masses) -> bool:
    """Running text: it opens with words that no link or picture leads, and has next to no structure."""
    first = record.elements[0]
    if first.tag in HEADINGS:
        return not masses[first].links
    bare = bool((first.text or "").strip()) or (first.tag == "p" and not masses[first].links)
    return (bare and (first.tag == "p" or mass.text > 80)) or (not mass.links and mass.pieces < 2)


def _is_section(record: Record, mass: Mass, masses: Masses) -> bool:
    """Paragraphs under a heading that leads nowhere, or paragraphs that nothing wraps."""
    if (
        len(record.elements) > 1
        and sum(it.tag == "p" and it in masses and masses[it].paragraphs for it in record.elements) > 1
    ):
        return True
    heading = next(record.elements[0].iter(*HEADINGS), None)
    if not mass.paragraphs or mass.images or heading is None or heading not in masses:
        return False
    return not masses[heading].links and next(heading.iterancestors("a"), None) is None


def _place(first: Element, holder: Element, page: Mass, masses: Masses) -> dict[str, float]:
    line = [element for element in (holder, *holder.iterancestors()) if element in masses]
    # A wrapper of nearly the whole page may well be called "has-sidebar".
    plain = page.text - page.link_text
    near = [it for it in line if it.tag in FRAME_TAGS or masses[it].text - masses[it].link_text < 0.6 * plain]
    table = next(first.iterancestors("table"), None) if first.tag == "tr" else None
    return {
        "in the frame": max(map(_frame_sign, (first, *near))),
        "in a slider": any(SLIDER_NAME.search(_names(element)) for element in (first, *line[:3])),
        "above a pager": any(_PAGER_NAME.search(_names(it)) for it in _elements_after(holder, line)),
        "hidden": any(map(is_undisplayed, (first, *line))),
        "in a data tree": line[-1].get("class") == TREE_CLASS and _is_array_item(first),
        "named as a list": any(_LIST_NAME.search(_names(element)) for element in (first, *line[:2])),
        "under headers": table is not None and holds_data(table),
    }


def _is_array_item(element: Element) -> bool:
    """In JSON or XML a repeat is a list by definition, while the keys of one object are not."""
    key, after = element.get("data-key"), element.getnext()
    return element.tag in ("li", "tr") or (key is not None and after is not None and after.get("data-key") == key)


def _elements_after(holder: Element, line: list[Element]) -> Iterator[Element]:
    ends = islice(holder.iterchildren("*", reversed=True), 2)
    for element in (*ends, *(after for level in line[:3] for after in islice(level.itersiblings("*"), 2))):
        yield from islice(element.iter("*"), 3)


def _frame_sign(element: Element) -> float:
    if element.tag in FRAME_TAGS or element.get("role") in _FRAME_ROLES:
        return 1.0
    return 0.7 if _FRAME_NAME.search(_names(element)) else 0.0


def _names(element: Element) -> str:
    """Only the first classes say what an element is; the rest are its states and tags."""
    return " ".join((*element.get("class", "").split()[:3], element.get("id", ""))).lower()
