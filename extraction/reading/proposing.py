"""Site rules proposed from a few pages of the site."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.reading.content import judge_lines
from extraction.reading.hints import hints_of
from extraction.reading.layout import Line, boxes_around, lay_out
from extraction.reading.rules import Kind, SiteBlock, SiteRules, line_id
from extraction.reading.template import MOST_PAGES, repeated_lines

SAMPLE_CHARACTERS = 120
MOSTLY = 0.8
KIND_OF_HINT: dict[str, Kind] = {
    "advert": "advert",
    "<nav>": "menu",
    "menu": "menu",
    "<header>": "header",
    "header": "header",
    "<footer>": "other",
    "footer": "other",
}


@dataclass(frozen=True)
class _Judged:
    line: Line
    page: int
    is_content: bool
    is_repeated: bool


def learn_rules(pages: Sequence[Page], earlier: SiteRules | None = None) -> SiteRules:
    """Give it all the sample pages each time (it studies the first 30). What the user decided in `earlier` stays."""
    laid_out = [lay_out(page) for page in pages[:MOST_PAGES]]
    layouts = list({tuple(line.text for line in layout.lines): layout for layout in laid_out if layout.lines}.values())
    if len(layouts) < 2:
        raise GidError(say("Rules need at least two different pages of the site. Add another page."))
    repeated = repeated_lines(layouts)
    judged = [
        _Judged(line, number, verdict == "content", line.fingerprint in repeated)
        for number, layout in enumerate(layouts)
        for line, verdict in zip(layout.lines, judge_lines(layout, repeated), strict=True)
    ]
    decided = {block.id: block for block in (earlier.blocks if earlier else ()) if block.by_user}
    wholes = _whole_places(judged, decided)
    proposed = {
        name: _proposal(name, lines, name in wholes) for name, lines in _grouped(judged, wholes, decided).items()
    }
    return SiteRules(tuple((proposed | decided).values()), repeated, len(layouts))


def _whole_places(judged: list[_Judged], decided: dict[str, SiteBlock]) -> set[str]:
    """Shared places that are plainly junk throughout, such as a menu: one block each, however intricate inside."""
    inside: dict[str, list[_Judged]] = defaultdict(list)
    for it in judged:
        for place in {box.place for box in boxes_around(it.line)}:
            inside[place].append(it)
    return {block.id for block in decided.values() if block.is_whole} | {
        place for place, lines in inside.items() if place and _pages(lines) > 1 and _is_plainly_junk(lines)
    }


def _is_plainly_junk(lines: list[_Judged]) -> bool:
    """A page's own headline or text must stay a block apart, even in a header, so that the user can take it back."""
    if any(it.is_content or (it.line.tag == "h1" and not it.is_repeated) for it in lines):
        return False
    return _share(lines, [it.is_repeated or it.line.linked > MOSTLY for it in lines]) > MOSTLY


def _grouped(judged: list[_Judged], wholes: set[str], decided: dict[str, SiteBlock]) -> dict[str, list[_Judged]]:
    by_place: dict[str, list[_Judged]] = defaultdict(list)
    for it in judged:
        whole = [box.place for box in boxes_around(it.line) if box.place in wholes]
        by_place[whole[-1] if whole and it.line.box.place not in decided else it.line.box.place].append(it)
    blocks: dict[str, list[_Judged]] = defaultdict(list)
    for place, lines in by_place.items():
        # Among text that changes from page to page, a repeated line ("Share this story") is a block of its own.
        is_mixed = place not in wholes and not all(it.is_repeated for it in lines)
        for it in lines:
            blocks[line_id(it.line) if it.is_repeated and (is_mixed or not place) else place].append(it)
    return {name: lines for name, lines in blocks.items() if name and _pages(lines) > 1}


def _proposal(name: str, lines: list[_Judged], is_whole: bool) -> SiteBlock:
    is_content = _share(lines, [it.is_content for it in lines]) > 0.5
    sample = " · ".join(it.line.text for it in lines if it.page == lines[0].page)[:SAMPLE_CHARACTERS]
    return SiteBlock(name, "content" if is_content else _junk_kind(lines), sample, _pages(lines), is_whole)


def _junk_kind(lines: list[_Judged]) -> Kind:
    [(kind, _)] = Counter(_kind_of(it.line) for it in lines).most_common(1)
    return kind


def _kind_of(line: Line) -> Kind:
    boxes = list(boxes_around(line))
    for box in boxes:
        if box.end - box.start > MOSTLY * boxes[-1].end:
            break
        hints = hints_of(box.element)
        if kind := next((kind for hint, kind in KIND_OF_HINT.items() if hint in hints), None):
            return kind
    return "menu" if line.linked > MOSTLY and len(line.words) < 4 else "other"


def _pages(lines: list[_Judged]) -> int:
    return len({it.page for it in lines})


def _share(lines: list[_Judged], which: list[bool]) -> float:
    sizes = [len(it.line.text) for it in lines]
    return sum(size for size, counts in zip(sizes, which, strict=True) if counts) / sum(sizes)
