"""How much junk a site's rules remove once a user has flipped their wrong blocks.

python benchmarks/site_rules.py FOLDER

In each round the user is shown two more pages, and flips the blocks that those pages' labels contradict. The rules
are scored on the pages not shown, by four-word shingles. Each figure is a mean over pages, then over sites.
"""

import argparse
from collections import Counter
from pathlib import Path
from statistics import fmean

from content_corpus import labelled_sites, shingles_of

from extraction.pages.page import Page
from extraction.reading.cleaning import clean, whole
from extraction.reading.layout import lay_out, tokens
from extraction.reading.neighbours import coverage
from extraction.reading.proposing import learn_rules
from extraction.reading.rules import SiteBlock, SiteRules, ruled_lines

LEAST_PAGES = 8
LEAST_UNSEEN = 3
ROUNDS = 5
Labelled = list[tuple[Page, str]]


def corrected(rules: SiteRules, shown: Labelled) -> SiteRules:
    content_over_junk: Counter[SiteBlock] = Counter()
    for page, wanted in shown:
        layout = lay_out(page)
        labels = coverage(layout, tokens(wanted))
        for line, block, share in zip(layout.lines, ruled_lines(layout, rules), labels, strict=True):
            if block:
                content_over_junk[block] += len(line.words) * (2 * share - 1)
    for block, excess in content_over_junk.items():
        if (excess > 0) != (block.kind == "content"):
            rules = rules.flipped(block.id)
    return rules


def scored(rules: SiteRules | None, unseen: Labelled) -> tuple[float, float]:
    """The shares of the junk gone and of the content kept, of what the pages show."""
    gone, kept = [], []
    for page, wanted in unseen:
        everything, found = shingles_of(whole(page).text), shingles_of(clean(page, rules).text)
        content = everything & shingles_of(wanted)
        junk = everything - content
        gone += [1 - ((found - content) & junk).total() / junk.total()] if junk else []
        kept += [(found & content).total() / content.total()] if content else []
    return fmean(gone), fmean(kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    results: dict[str, list[tuple[float, float]]] = {"no rules": [], "round 1": [], f"round {ROUNDS}": []}
    for site, pages in labelled_sites(parser.parse_args().folder, LEAST_PAGES).items():
        results["no rules"].append(scored(None, pages[2:]))
        rules = SiteRules()
        for turn in range(1, ROUNDS + 1):
            shown = min(2 * turn, len(pages) - LEAST_UNSEEN)
            rules = corrected(learn_rules([page for page, _ in pages[:shown]], rules), pages[:shown])
            if turn in (1, ROUNDS):
                results[f"round {turn}"].append(scored(rules, pages[shown:]))
                flips = sum(block.by_user for block in rules.blocks)
                print(f"{site}, round {turn}: {len(rules.blocks)} blocks, {flips} flipped")
        print("   ", *(f"{name}: {scores[-1][0]:.3f} / {scores[-1][1]:.3f};" for name, scores in results.items()))
    for name, scores in results.items():
        print(
            f"{name}: junk gone {fmean(it[0] for it in scores):.3f}, content kept {fmean(it[1] for it in scores):.3f}"
        )


if __name__ == "__main__":
    main()
