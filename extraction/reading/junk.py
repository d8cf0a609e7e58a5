"""A site's rules outside the reader: in the domain model's pages, and in a spec's article text."""

import dataclasses
from functools import lru_cache

from extraction.pages.page import Page
from extraction.pages.tree import HIDDEN
from extraction.reading.layout import lay_out
from extraction.reading.rules import Kind, SiteBlock, SiteRules, ruled_lines
from extraction.specs.format import Cleaning

TEXTS_KEPT = 32  # the annotator asks again for its pages on every click


def without_junk(page: Page, rules: SiteRules) -> Page:
    """A copy in which the blocks that the user called junk are hidden, or the page itself if there are none."""
    junk = {block for block in rules.blocks if block.by_user and block.kind != "content"}
    if not junk:
        return page
    layout, copy = lay_out(page), dataclasses.replace(page)
    is_junk = [block in junk for block in ruled_lines(layout, rules)]
    for line in layout.lines:
        if all(is_junk[line.box.start : line.box.end]):
            copy.nodes[page.node_ids[line.box.element]].set(HIDDEN, "")
    return copy


def cleaning_of(rules: SiteRules) -> Cleaning:
    """The rules as a spec carries them, with none of the site's text."""
    return Cleaning(
        content=tuple(block.id for block in rules.blocks if block.kind == "content"),
        junk=tuple(block.id for block in rules.blocks if block.kind != "content"),
        whole=tuple(block.id for block in rules.blocks if block.is_whole),
        repeated=tuple(sorted(rules.repeated.items())),
    )


@lru_cache(TEXTS_KEPT)
def article_text(page: Page, cleaning: Cleaning) -> str:
    from extraction.reading.cleaning import clean  # slow to import

    kinds: dict[Kind, tuple[str, ...]] = {"content": cleaning.content, "other": cleaning.junk}
    whole = set(cleaning.whole)
    blocks = (SiteBlock(name, kind, "", 0, name in whole) for kind, names in kinds.items() for name in names)
    return clean(page, SiteRules(tuple(blocks), dict(cleaning.repeated))).text
