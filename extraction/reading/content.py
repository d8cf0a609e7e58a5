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
WORTH_OF_RECALL = 0.8
ALWAYS_CONTENT = 0.5


def judge_lines(layout: Layout, repeated: Mapping[str, float]) -> list[Verdict]:
    if not layout.lines:
        return []
    around = Neighbours(layout)
    features = line_features(layout, around, repeated)
    verdicts = zip(chosen(chances(features, _weights()), around.sizes), features["inner"] == 1, strict=True)
    return ["content" if is_content else "margin" if is_inner else "junk" for is_content, is_inner in verdicts]


def chances(features: Features, weights: Mapping[str, float]) -> Column:
    evidence = np.column_stack(list(features.values())) @ [weights[name] for name in features]
    found: Column = 1 / (1 + np.exp(-evidence))
    return found


def chosen(line_chances: Column, sizes: Column) -> list[bool]:
    """The bar adapts to the page, so that one with no prose, such as a list of links, still keeps its best part."""
    order = np.argsort(-line_chances)
    right = np.cumsum((line_chances * sizes)[order])
    worth = right / np.cumsum(sizes[order]) + WORTH_OF_RECALL * right / right[-1]
    bar = min(line_chances[order[np.argmax(worth)]], ALWAYS_CONTENT)
    return [bool(chance >= bar) for chance in line_chances]


@cache
def _weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])
