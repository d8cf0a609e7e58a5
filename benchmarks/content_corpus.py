"""Pages with their main text: FOLDER/SITE/pages/NAME, and FOLDER/SITE/truth.json with each `url` and `text`."""

import json
from collections import Counter
from pathlib import Path

from extraction.pages.page import Page
from extraction.pages.saved import saved_page
from extraction.reading.layout import WORD, shingles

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


def shingles_of(text: str) -> Shingles:
    return Counter(shingles(WORD.findall(text)))
