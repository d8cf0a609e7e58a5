"""A page's template as a few numbers, and the one measure of how alike two templates are."""

import re
from collections.abc import Sequence
from zlib import crc32

from extraction.pages.page import Page
from extraction.pages.text import NEVER_SHOWN

Signature = tuple[int, ...]

SIZE = 128
SAME_CLASS = 0.4


def signature(page: Page) -> Signature:
    """The smallest hashes of the page's features: a fair sample of them, and the same sample on every page."""
    features = set()
    for element in page.root.iterfind("body//*"):
        parent = element.getparent()
        if parent is not None and element.tag not in NEVER_SHOWN:
            features.add(re.sub(r"\d+", "", f"{parent.tag}.{parent.get('class')}>{element.tag}.{element.get('class')}"))
    return tuple(sorted({crc32(feature.encode()) for feature in features})[:SIZE])


def similarity(a: Sequence[int], b: Sequence[int]) -> float:
    """The share of features that two pages have in common, from 0 to 1."""
    sample = sorted({*a, *b})[:SIZE]
    return len(set(a).intersection(b, sample)) / len(sample) if sample else 1.0


def same_class(a: Sequence[int], b: Sequence[int]) -> bool:
    return similarity(a, b) >= SAME_CLASS
