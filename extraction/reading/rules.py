"""A site's rules for cleaning: the blocks that its pages share, each either content or a kind of junk."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.reading.layout import Box, Layout, Line, lay_out

Kind = Literal["content", "menu", "header", "advert", "other"]


class SiteBlock(Struct, frozen=True, omit_defaults=True):
    id: str  # a place in the site's markup, or one repeated line at a place
    kind: Kind
    sample: str  # the beginning of its text
    pages: int  # how many of the pages studied have it
    is_whole: bool = False  # it also takes in whatever other pages have inside it
    by_user: bool = False


class SiteRules(Struct, frozen=True, omit_defaults=True):
    blocks: tuple[SiteBlock, ...] = ()
    repeated: dict[str, float] = {}  # by a line's fingerprint, the share of the other pages that have it too
    pages: int = 0

    def decided(self, block_id: str, kind: Kind) -> Self:
        """The rules with the user's word on one block, which later learning keeps."""
        block = replace(self._block(block_id), kind=kind, by_user=True)
        return replace(self, blocks=tuple(block if other.id == block_id else other for other in self.blocks))

    def flipped(self, block_id: str) -> Self:
        return self.decided(block_id, "other" if self._block(block_id).kind == "content" else "content")

    def _block(self, block_id: str) -> SiteBlock:
        for block in self.blocks:
            if block.id == block_id:
                return block
        raise GidError(say("The site's rules no longer have this block. Reload the page."))


class ShownBlock(Struct, frozen=True):
    block: SiteBlock
    node_ids: tuple[int, ...]  # the elements that hold its lines
    text: str


def blocks_on(page: Page, rules: SiteRules) -> list[ShownBlock]:
    """The blocks of the rules that this page has, from top to bottom."""
    layout = lay_out(page)
    held: dict[SiteBlock, list[Line]] = {}
    for line, block in zip(layout.lines, ruled_lines(layout, rules), strict=True):
        if block:
            held.setdefault(block, []).append(line)
    return [
        ShownBlock(
            block,
            node_ids=tuple(dict.fromkeys(page.node_ids[line.box.element] for line in lines)),
            text="\n".join(line.text for line in lines),
        )
        for block, lines in held.items()
    ]


def ruled_lines(layout: Layout, rules: SiteRules) -> list[SiteBlock | None]:
    """For each line, the block that it belongs to. What the rules have never seen is left to the generic model."""
    blocks = {block.id: block for block in rules.blocks}
    wholes: dict[Box | None, SiteBlock | None] = {None: None}
    for box in layout.boxes:
        block = blocks.get(box.place)
        wholes[box] = block if block and block.is_whole else wholes[box.parent]
    return [blocks.get(line_id(line)) or blocks.get(line.box.place) or wholes[line.box] for line in layout.lines]


def line_id(line: Line) -> str:
    return f"{line.box.place}-{line.fingerprint}"
