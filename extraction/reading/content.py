"""Which lines of a page are its content: a linear model over their features, fitted by benchmarks/fit_content.py."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from extraction.reading.features import line_features
from extraction.reading.layout import Layout
from extraction.reading.neighbours import Column, Features, Neighbours

Verdict = Literal["content", "margin", "junk"]

WEIGHTS_FILE = Path(__file__).with_name("content_weights.json")
# Lines are taken, best first, while the expected precision plus so much of the expected recall still grows.
WORTH_OF_RECALL = 0.95
# The fit gives a page's content as much weight as its junk, so it overrates every line by about this evidence.
OVERRATING = 0.7
# Lines that are marked up alike, such as the posts of a thread, mostly stay or go together.
PULL_OF_ALIKE = 0.5
PLAIN_JUNK = -30  # evidence


def judge_lines(layout: Layout, repeated: Mapping[str, float]) -> list[Verdict]:
    if not layout.lines:
        return []
    around = Neighbours(layout)
    features = line_features(layout, around, repeated)
    verdicts = zip(chosen(features, _weights(), around), features["inner"] == 1, strict=True)
    return ["content" if is_content else "margin" if is_inner else "junk" for is_content, is_inner in verdicts]


def chosen(features: Features, weights: Mapping[str, float], around: Neighbours) -> list[bool]:
    """The bar adapts to the page, so that one with no prose, such as a list of links, still keeps its best part."""
    evidence = np.array([weights[name] for name in features]) @ np.array(list(features.values()))
    evidence += PULL_OF_ALIKE * (around.alike(evidence) - evidence)
    evidence[_plain_junk(features) > 0.9] = PLAIN_JUNK
    order = np.argsort(-evidence)
    right = np.cumsum((around.sizes / (1 + np.exp(OVERRATING - evidence)))[order])
    worth = right / np.cumsum(around.sizes[order]) + WORTH_OF_RECALL * right / right[-1]
    bar = min(evidence[order[np.argmax(worth)]], OVERRATING)
    return _with_headings([bool(it >= bar) for it in evidence], features)


def _plain_junk(features: Features) -> Column:
    """Two signs that settle it. The fit alone would keep an advert amid a story, or a poor page's only sentence."""
    advert = features["in advert"] * ((features["repeated"] > 0) + features["advert's notice"])
    consent = features["in overlay"] * features["small print"]
    menu = features["all linked"] * features["repeated"] * features["before headline"]
    found: Column = np.max([advert, consent, menu], axis=0)
    return found


def _with_headings(kept: list[bool], features: Features) -> list[bool]:
    """A heading or a label stays if what follows it does. An article's headline is its title, and is not repeated."""
    headings = features["tag heading"] + features["tag h1"] * (1 - features["article"])
    labels = features["label"] * (1 - features["in frame"]) * (1 - features["in asides"])
    is_own = np.maximum(headings * features["inner"], labels) * (1 - features["linked"]) > 0.5
    for at in reversed(np.flatnonzero(is_own[:-1])):
        kept[at] |= kept[at + 1]
    return kept


@cache
def _weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])
