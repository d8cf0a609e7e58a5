"""Pages with their main text: FOLDER/SITE/pages/NAME, and FOLDER/SITE/truth.json with each `url` and `text`."""

import json
from collections import Counter
from itertools import groupby
from pathlib import Path

import numpy as np

from extraction.pages.page import Page
from extraction.pages.saved import saved_page
from extraction.reading.layout import WORD, Layout, shingles, tokens
from extraction.reading.neighbours import Column

Shingles = Counter[tuple[str, ...]]


def labelled_sites(folder: Path, least_pages: int = 1) -> dict[str, list[tuple[Page, str]]]:
    sites = {}
    for truth in sorted(folder.glob("*/truth.json")):
        labels = json.loads(truth.read_text())["pages"]
        if len(labels) >= least_pages:
            sites[truth.parent.name] = [
                (saved_page((truth.parent / "pages" / name).read_bytes(), name, label["url"]), label["text"])
                for name, label in labels.items()
            ]
    return sites


def content_shares(layout: Layout, wanted: str) -> Column:
    """The share of each line that is in the main text. A passage counts once, where its longest run is."""
    left = Counter(shingles(tokens(wanted)))
    sizes = [len(line.words) for line in layout.lines]
    shown = enumerate(shingles([word for line in layout.lines for word in line.words]))
    runs = [list(run) for is_wanted, run in groupby(shown, key=lambda it: it[1] in left) if is_wanted]
    covered = np.zeros(sum(sizes))
    for at, shingle in (it for run in sorted(runs, key=len, reverse=True) for it in run):
        if left[shingle]:
            left[shingle] -= 1
            covered[at : at + len(shingle)] = 1
    shares: Column = np.bincount(np.repeat(np.arange(len(sizes)), sizes), covered, len(sizes)) / np.maximum(sizes, 1)
    return shares


def shingles_of(text: str) -> Shingles:
    return Counter(shingles(WORD.findall(text)))
