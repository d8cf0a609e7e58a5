"""Named measures of every line of a page, from which its content is told from its junk."""

from collections.abc import Mapping

import numpy as np

from extraction.reading.article import HEADINGS
from extraction.reading.generic import generic_words
from extraction.reading.hints import ASIDE_HEADING, ASIDES, FRAME, HINTS, WRAPPERS, hints_of
from extraction.reading.layout import Layout, tokens
from extraction.reading.metadata import Metadata
from extraction.reading.neighbours import Column, Features, Neighbours, column, coverage, group_means, running
from extraction.reading.wording import VOICES, wording

TAG_GROUPS = {"p": {"p"}, "h1": {"h1"}, "heading": HEADINGS - {"h1"}, "li": {"li", "dd", "dt"}, "row": {"tr", "td"}}
# These say something of a line when they are true of its neighbours, or of its section.
IN_SECTION = ("generic", "linked", "sentence", "repeated", "inner", "described")
AVERAGED = (
    *IN_SECTION, *VOICES, "unique", "title words", "length", "tag p", "tag heading", "control", "cut short", "asks",
    "footnote", "label and value", "price", "small print", "copied", "said above",
)  # fmt: skip
OF_HEADING = ("linked", "repeated", "title words", "asks", "under an aside's heading")
# These mean one thing in an article, and another in a shop or a listing.
BY_KIND_OF_PAGE = ("generic", "generic around", "inner", "linked", "sentence", "length", "in card", "in asides")


def line_features(layout: Layout, around: Neighbours, repeated: Mapping[str, float]) -> Features:
    """`repeated` gives, by a line's fingerprint, the share of the site's other pages that have it too."""
    title_words = _title_words(layout)
    headline = _headline(layout, title_words)
    features = wording(layout.lines) | _markup(layout) | _hints(layout, around, headline) | _position(around, headline)
    features["bias"] = np.ones(len(layout.lines))
    features["title words"] = np.sqrt(title_words)
    features["under an aside's heading"] = _under_asides(layout)
    features["generic"] = coverage(layout, generic_words(layout))
    features["described"] = coverage(layout, tokens(layout.metadata.declared_text))
    features["repeated"] = column(repeated.get(line.fingerprint, 0) for line in layout.lines) ** 0.5
    features["unique"] = (1 - features["repeated"]) * bool(repeated)
    features["inner"] = np.prod([1 - features[it] for it in ("in frame", "in asides", "outside", "repeated")], axis=0)
    features["generic inner"] = features["generic"] * features["inner"]
    prose = features["sentence"] * (1 - features["linked"]) * (1 - features["repeated"])
    for name in AVERAGED:
        features |= around.averages(name, features[name])
    features |= _sections(features, around.sizes) | around.shares("prose", prose)
    features |= around.shares("generic", features["generic"]) | around.shares("inner", features["inner"])
    for name, values in (("generic", features["generic"]), ("prose", prose), ("inner", features["inner"])):
        features |= _outside_best_box(name, values * features["inner"], layout, around)
    return features | _by_page(features, around, prose, layout.metadata)


def _sections(features: Features, sizes: Column) -> Features:
    """A section runs from one heading to the next."""
    section = np.cumsum(features["tag heading"] + features["tag h1"]).astype(np.intp)
    heading = np.searchsorted(section, section)
    return {
        "size of section": np.log1p(np.bincount(section, sizes)[section]) / 4,
        **{f"{name} in section": group_means(features[name], section, sizes) for name in IN_SECTION},
        **{f"{name}, of the heading": features[name][heading] for name in OF_HEADING},
    }


def _outside_best_box(name: str, values: Column, layout: Layout, around: Neighbours) -> Features:
    """The lines outside the one element that best matches the measure, by F1. The better it does, the less is left."""
    found = running(values * around.sizes)
    starts, ends = np.array([(box.start, box.end) for box in layout.boxes]).T
    matches = 2 * (found[ends] - found[starts]) / (around.before[ends] - around.before[starts] + found[-1])
    best = np.argmax(matches)
    outside = np.ones(len(values))
    outside[starts[best] : ends[best]] = 0
    return {
        f"outside the {name} box": outside,
        f"outside the {name} box, by its match": outside * matches[best] ** 3,
        f"outside the {name} box, in article": outside * layout.metadata.is_article,
    }


def _by_page(features: Features, around: Neighbours, prose: Column, metadata: Metadata) -> Features:
    generic, inner = features["generic"], features["inner"]
    kinds = {
        "listing": (1 - around.mean(prose, among=inner)) ** 2,
        "article": float(metadata.is_article),
        "product": float(metadata.is_product),
        "shop": 1 - float(np.exp(-features["price"] @ (around.sizes < 15) / 4)),
    }
    # Trafilatura's verdict deserves trust where it is prose of the page's own, and leaves little of that out.
    trust = {
        "its prose": around.mean(prose, among=generic),
        "its being inner": around.mean(inner, among=generic),
        "prose found": around.mean(generic, among=prose * inner),
    }
    return {
        **{kind: np.full(len(prose), degree) for kind, degree in kinds.items()},
        **{f"{name}, in {kind}": features[name] * degree for kind, degree in kinds.items() for name in BY_KIND_OF_PAGE},
        **{f"generic, by {name}": generic * degree for name, degree in trust.items()},
        **{f"not generic, by {name}": (1 - generic) * degree for name, degree in trust.items()},
        "repeated, by generic repeated": features["repeated"] * around.mean(features["repeated"], among=generic),
    }


def _markup(layout: Layout) -> Features:
    lines = layout.lines
    return {
        **{f"tag {name}": column(line.tag in tags for line in lines) for name, tags in TAG_GROUPS.items()},
        "linked": column(line.linked for line in lines),
        "all linked": column(line.linked > 0.9 for line in lines),
        "emphasised": column(line.emphasised for line in lines),
        "control": column(line.in_controls for line in lines),
        "label": column(line in layout.labels for line in lines),
    }


def _hints(layout: Layout, around: Neighbours, headline: int) -> Features:
    inside = {hint: np.zeros(len(layout.lines)) for hint in HINTS}
    for box in layout.boxes:
        share = (around.before[box.end] - around.before[box.start]) / around.before[-1]
        # The name of a box that holds the headline and much else, such as `<div class="sidebar-layout">`, says nothing.
        is_wrapper = box.start <= headline < box.end and share > 0.1
        for hint in hints_of(box.element):
            if hint in WRAPPERS or not is_wrapper:
                inside[hint][box.start : box.end] = 1
    return {
        **{f"in {hint}": values for hint, values in inside.items()},
        "in frame": np.max([inside[hint] for hint in FRAME], axis=0),
        "in asides": np.max([inside[hint] for hint in ASIDES], axis=0),
        "outside": (1 - inside["<main>"]) * inside["<main>"].max(),
    }


def _title_words(layout: Layout) -> Column:
    title = {word for word in tokens(layout.page.title) if len(word) > 3}
    return column(len(title.intersection(line.words)) / max(len(title), 1) for line in layout.lines)


def _headline(layout: Layout, title_words: Column) -> int:
    rank = column({"h1": 1, "h2": 0.3}.get(line.tag, 0) - line.linked / 2 for line in layout.lines)
    return int(np.argmax(title_words + rank))


def _position(around: Neighbours, headline: int) -> Features:
    distance = around.before[:-1] - around.before[headline]
    return {
        "before headline": column(distance < 0),
        "close after headline": np.exp(-np.abs(distance) / 300) * (distance > 0),
        "far after headline": 1 - np.exp(-np.maximum(distance, 0) / 2000),
        "position": around.before[:-1] / around.before[-1],
    }


def _under_asides(layout: Layout) -> Column:
    """A heading such as "You may also like" speaks for the box that it opens."""
    under = np.zeros(len(layout.lines))
    for at, line in enumerate(layout.lines):
        if len(line.words) <= 7 and line.linked < 0.5 and line.tag != "h1" and ASIDE_HEADING.search(line.text):
            box = line.box
            while box.parent and box.end - at < 4:
                box = box.parent
            if at - box.start < 3:
                under[at : box.end] = 1
    return under
