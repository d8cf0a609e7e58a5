"""How much junk a site's rules remove once a user has flipped their wrong blocks.

python -m benchmarks.site_rules FOLDER

In each round the user is shown two more pages, and flips the blocks that those pages' labels contradict. The rules
are scored on the pages not shown, by four-word shingles. Each figure is a mean over pages, then over sites.

Later rounds leave fewer pages unseen, so rounds are compared on the last pages, which no round shows. The last row
is no result but a bound: the user flips by the labels of the very pages that are scored.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.content_corpus import labelled_sites, shingles_of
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


def scored(rules: SiteRules, unseen: Labelled) -> tuple[float, float]:
    """The shares of the junk gone and of the content kept, of what the pages show."""
    gone, kept = [], []
    for page, wanted in unseen:
        everything, found = shingles_of(whole(page).text), shingles_of(clean(page, rules).text)
        content = everything & shingles_of(wanted)
        junk = everything - content
        gone += [1 - ((found - content) & junk).total() / junk.total()] if junk else []
        kept += [(found & content).total() / content.total()] if content else []
    return fmean(gone), fmean(kept)


def trained(rules: SiteRules, shown: Labelled) -> SiteRules:
    return corrected(learn_rules([page for page, _ in shown], rules), shown)


def trials(pages: Labelled) -> dict[str, tuple[SiteRules, Labelled]]:
    """Each row of the report: the rules, and the pages to score them on."""
    most_shown = min(2 * ROUNDS, len(pages) - LEAST_UNSEEN)
    others, last = pages[2:], pages[most_shown:]
    rules = first = trained(SiteRules(), pages[:2])
    for turn in range(2, ROUNDS + 1):
        rules = trained(rules, pages[: min(2 * turn, most_shown)])
    return {
        "no rules": (SiteRules(), others),
        "round 1": (first, others),
        "round 1, last pages": (first, last),
        f"round {ROUNDS}, last pages": (rules, last),
        "bound": (trained(SiteRules(), others), others),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    results: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for site, pages in labelled_sites(parser.parse_args().folder, LEAST_PAGES).items():
        print(site)
        for name, (rules, unseen) in trials(pages).items():
            gone, kept = scored(rules, unseen)
            results[name].append((gone, kept))
            flips = sum(block.by_user for block in rules.blocks)
            print(f"    {name}: {gone:.3f} / {kept:.3f}, {len(rules.blocks)} blocks, {flips} flipped")
    for name, scores in results.items():
        gone, kept = map(fmean, zip(*scores, strict=True))
        print(f"{name}: junk gone {gone:.3f}, content kept {kept:.3f}")


if __name__ == "__main__":
    main()
