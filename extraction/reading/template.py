"""The lines that the pages of one site repeat."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from extraction.reading.generic import generic_words
from extraction.reading.layout import Layout, Line, shingles

# Pages that share so much of both their main text and their lines are one page, or variants of one product.
SAME_PAGE = 0.6
MOST_PAGES = 30
LEAST_SHARE = 0.2  # a line that fewer pages have in common is a coincidence


def _distinct(layouts: Sequence[Layout]) -> list[Layout]:
    """At most `MOST_PAGES`, without the copies, which would make their content look like a template."""
    kept: dict[int, tuple[set[tuple[str, ...]], set[str]]] = {}
    for number, layout in enumerate(layouts):
        if layout.is_plain_text:
            continue
        main_text = set(shingles(generic_words(layout)))
        if not any(
            len(main_text & other_text) >= SAME_PAGE * len(main_text) and _share_among(layout, other_lines) > SAME_PAGE
            for other_text, other_lines in kept.values()
        ):
            kept[number] = main_text, {line.fingerprint for line in layout.lines}
        if len(kept) == MOST_PAGES:
            break
    return [layouts[number] for number in kept]


def repeated_lines(layouts: Sequence[Layout]) -> dict[str, float]:
    """By a line's fingerprint, the share of the other pages that have it too."""
    distinct = _distinct(layouts)
    pages = Counter(mark for layout in distinct for mark in dict.fromkeys(_worded(layout)))
    shares = {mark: round((count - 1) / (len(distinct) - 1), 2) for mark, count in pages.items() if count > 1}
    properties = _properties(distinct)
    return {mark: share for mark, share in shares.items() if share >= LEAST_SHARE and mark not in properties}


def _properties(layouts: Sequence[Layout]) -> set[str]:
    """Labels whose values change from page to page, and those values: "Pressure", "746 mm". They are the data."""
    pairs: dict[str, list[tuple[Line, Line]]] = defaultdict(list)
    for layout in layouts:
        for label, value in layout.labels.items():
            if not (label.links or value.links):
                pairs[label.fingerprint].append((label, value))
    changing = [alike for alike in pairs.values() if len({(label.text, value.text) for label, value in alike}) > 1]
    return {line.fingerprint for alike in changing for pair in alike for line in pair}


def _worded(layout: Layout) -> list[str]:
    """Bare numbers all look alike, and they are a page's data, as in a forecast or a price list."""
    return [line.fingerprint for line in layout.lines if any(map(str.isalpha, line.text))]


def _share_among(layout: Layout, fingerprints: set[str]) -> float:
    shared = sum(len(line.text) for line in layout.lines if line.fingerprint in fingerprints)
    return shared / sum(len(line.text) for line in layout.lines)
