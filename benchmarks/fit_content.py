"""Fit the weights that tell content from junk, and score them on sites that the fit has not seen.

python -m benchmarks.fit_content FOLDER [--write]
"""

import argparse
import json
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from statistics import fmean, harmonic_mean
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.content_corpus import content_shares, labelled_sites, shingles_of
from extraction.pages.page import Page
from extraction.reading.cleaning import without_copies
from extraction.reading.content import WEIGHTS_FILE, chosen
from extraction.reading.features import line_features
from extraction.reading.layout import Line, lay_out
from extraction.reading.neighbours import Column, Features, Neighbours
from extraction.reading.template import repeated_lines

FOLDS = 5
PENALTY = 1
WEIGHT_OF_LOG_LOSS = 1
WEIGHT_OF_LONE_PAGES = 0.3


@dataclass
class Example:
    fold: int
    is_alone: bool  # judged without the site's other pages
    weight: float
    features: Features
    around: Neighbours
    is_content: Column
    lines: list[Line]
    wanted: str


def examples_of(pages: list[tuple[Page, str]]) -> list[Example]:
    # Subdomains of one publisher share their templates, so they go into one fold.
    fold = crc32(pages[0][0].site.split(".")[-2].encode()) % FOLDS
    layouts = [lay_out(page) for page, _ in pages]
    repeated = repeated_lines(layouts)
    examples = []
    for layout, (_, wanted) in zip(layouts, pages, strict=True):
        if layout.lines:
            around, labels = Neighbours(layout), content_shares(layout, wanted)
            for is_alone in (False, True):
                weight = min(1, 3 / len(pages)) ** 0.7 * (WEIGHT_OF_LONE_PAGES if is_alone else 1)
                features = line_features(layout, around, {} if is_alone else repeated)
                examples.append(Example(fold, is_alone, weight, features, around, labels, layout.lines, wanted))
    return examples


def fit(examples: list[Example]) -> dict[str, float]:
    """Maximises the pages' expected F1, steadied by log loss and a penalty on large weights."""
    table = np.vstack([np.array(list(it.features.values()), np.float32).T for it in examples])
    labels = np.concatenate([it.is_content for it in examples])
    sizes = np.concatenate([it.around.sizes for it in examples])
    page = np.repeat(np.arange(len(examples)), [len(it.lines) for it in examples])
    worth = np.array([it.weight for it in examples])
    wanted = np.maximum(np.bincount(page, sizes * labels), 20)
    junk = np.maximum(wanted, np.sqrt(wanted * np.bincount(page, sizes * (1 - labels))))
    line_worth = WEIGHT_OF_LOG_LOSS * worth[page] * sizes / np.where(labels > 0.5, wanted[page], junk[page])

    def loss(weights: Column) -> tuple[float, Column]:
        evidence = (table @ weights.astype(np.float32)).astype(float)
        chance = expit(evidence)
        both = np.bincount(page, chance * sizes) + wanted
        half_f1 = np.bincount(page, chance * sizes * labels) / both
        value = line_worth @ (np.logaddexp(0, evidence) - labels * evidence) - 2 * worth @ half_f1
        slope = line_worth * (chance - labels)
        slope -= (2 * worth / both)[page] * sizes * (labels - half_f1[page]) * chance * (1 - chance)
        return value + PENALTY * weights @ weights / 2, slope.astype(np.float32) @ table + PENALTY * weights

    best = minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
    return dict(zip(examples[0].features, best.round(3).tolist(), strict=True))


def shingle_f1(examples: list[Example], weights_by_fold: list[dict[str, float]]) -> float:
    precisions, recalls = [], []
    for it in examples:
        kept = chosen(it.features, weights_by_fold[it.fold], it.around)
        found = shingles_of("\n".join(line.text for line in without_copies(compress(it.lines, kept))))
        wanted = shingles_of(it.wanted)
        right = (found & wanted).total()
        precisions += [right / found.total()] if found else []
        recalls += [right / wanted.total()] if wanted else []
    return harmonic_mean([fmean(precisions), fmean(recalls)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="store the weights fitted to all sites")
    options = parser.parse_args()
    examples = [it for pages in labelled_sites(options.folder).values() for it in examples_of(pages)]
    held_out = [fit([it for it in examples if it.fold != fold]) for fold in range(FOLDS)]
    weights = fit(examples)
    for name, is_alone in (("with the site's other pages", False), ("each page alone", True)):
        part = [it for it in examples if it.is_alone == is_alone]
        print(f"{name}: held out {shingle_f1(part, held_out):.3f}, fitted {shingle_f1(part, [weights] * FOLDS):.3f}")
    if options.write:
        WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    main()
