"""A table's cells as a grid, and the grid as headers and rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from extraction.pages.text import visible_text
from extraction.pages.tree import HIDDEN, Element

Line = list[Element | None]  # a row with its spans expanded, or a column of a sideways table

SECTION = "§"  # the column that holds the title of the section that a row is in
MAX_HEADER_LINES = 6
SLOTS_PER_CELL = 25  # spans may make a grid this many times larger than its markup, and no more
SAMPLE_LINES = 30

_TOTAL = re.compile(
    r"(итого|итог|всего|общий итог|подытог|в среднем|(grand |sub-? ?)?totals?|average)"
    r"( (по|за|к|на|с|без|for|of|in) .*|.*:|,? \(?[^\w\s].*| [\d\s.,]+.*)?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[^\w]{0,3}\d[\d\s.,:/–-]*\D{0,8}")
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?г\.?| год)?")
_HEADER_CLASS = re.compile("head|hdr|title|caption|shapka|zagol", re.IGNORECASE)


@dataclass
class Sheet:
    """A table as it is read: every body line has one cell, or none, under each header."""

    headers: list[str]
    body: list[Line]
    sections: list[Element | None]  # for each body line


def table_grid(table: Element, most_rows: int | None = None) -> list[Line]:
    """A cell stands in every slot that it spans. Spans that no real table has give an empty grid."""
    groups = [
        [[cell for cell in row if cell.tag in ("td", "th")] for row in islice(group.iterchildren("tr"), most_rows)]
        for group in table.iterchildren("thead", "tbody")
    ]
    sizes = [len(cells) for rows in groups for cells in rows]
    widest, slots_left = 3 * max(sizes, default=0), SLOTS_PER_CELL * sum(sizes)
    grid = []
    for line in (line for rows in groups for line in _expanded(rows, widest)):
        slots_left -= len(line)
        if slots_left < 0:
            return []
        if any(cell is not None for cell in line):
            grid.append(line)
    return grid


def turned(grid: list[Line]) -> list[Line]:
    """The columns as lines, without the rows that only hold a title."""
    rows = [line for line in grid if not is_banner(line)]
    width = max(map(len, rows), default=0)
    if width * len(rows) > SLOTS_PER_CELL * sum(map(len, rows)):
        return []
    return [[line[at] if at < len(line) else None for line in rows] for at in range(width)]


def read_sheet(grid: list[Line]) -> Sheet:
    """The first line that is no title is taken as a header, whatever it looks like."""
    start = first_line(grid)
    end = start + max(header_depth(grid), 1)
    head = [[cell_text(cell) for cell in line] for line in grid[start:end]]
    sheet = Sheet(_column_names(head), [], [])
    section = grid[start - 1][0] if start and any(map(is_banner, grid[end:-1])) else None
    for line in grid[end + _numbers_columns(grid[end : end + 3]) :]:
        if is_banner(line) and len(sheet.headers) > 1:
            section = line[0]
        elif _is_record(line, head):
            sheet.body.append(line)
            sheet.sections.append(section)
    return sheet


def first_line(grid: list[Line]) -> int:
    return next((at for at, line in enumerate(grid) if not is_banner(line)), 0)


def header_depth(grid: list[Line]) -> int:
    """How many lines, from `first_line`, are headers."""
    start = first_line(grid)
    lines = grid[start : start + SAMPLE_LINES]
    if not lines or not (is_marked_header(lines[0]) or _reads_as_header(lines[0], lines[1:])):
        return 0
    depth = 1
    while depth < min(MAX_HEADER_LINES, len(lines)) and _continues_header(lines, depth):
        depth += 1
    return depth


def is_marked_header(line: Line) -> bool:
    cells = [cell for cell in line if cell is not None and cell_text(cell)]
    return bool(cells) and all(cell.tag == "th" or _row_group(cell) == "thead" for cell in cells)


def is_banner(line: Line) -> bool:
    """One cell across the table: a title, a section's name or an advert."""
    return line[0] is line[-1]


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def cell_text(cell: Element | None) -> str:
    return "" if cell is None else visible_text(cell)


def _expanded(rows: list[list[Element]], widest: int) -> Iterator[Line]:
    hanging: dict[int, tuple[Element, int]] = {}  # by column: a cell from above, and the last row that it covers
    for number, cells in enumerate(rows):
        line: Line = []
        above = {at: cell for at, (cell, last) in hanging.items() if last >= number}
        hanging = {at: hanging[at] for at in above}
        for cell in cells:
            while len(line) in above:
                line.append(above[len(line)])
            across, down = cell.get("colspan"), cell.get("rowspan")
            if across is None and down is None:
                line.append(cell)
                continue
            columns = range(len(line), len(line) + max(1, min(_span(across), widest - len(line))))
            line.extend(cell for _ in columns)
            if (height := _span(down) or len(rows)) > 1:  # zero means "to the end of the group"
                hanging.update(dict.fromkeys(columns, (cell, number + height - 1)))
        if above:
            line.extend(above.get(at) for at in range(len(line), max(above) + 1))
        yield line


def _span(written: str | None) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", written or "")
    return int(digits[1]) if digits else 1


def _row_group(cell: Element) -> str:
    return next((str(group.tag) for group in cell.iterancestors("thead", "tbody")), "")


def _reads_as_header(line: Line, below: list[Line]) -> bool:
    """A header written with `td` is words above numbers, or is styled as no row below it is."""
    texts = [cell_text(cell) for cell in line]
    below = [other for other in below if not is_banner(other)]
    if not below or sum(map(bool, texts)) < 0.6 * len(texts) or max(map(len, texts)) > 80:
        return False
    if _is_styled(line) and sum(map(_is_styled, below)) <= len(below) / 3:
        return True
    if _numbers_columns(below) or (_has_run_of_years(texts) and not is_number(texts[0])):
        return not any(_has_run_of_years([cell_text(cell) for cell in other]) for other in below)
    if any(map(is_number, texts)) or texts[0].endswith(":"):
        return False
    return any(
        sum(at < len(other) and is_number(cell_text(other[at])) for other in below) >= 0.6 * len(below)
        for at, text in enumerate(texts)
        if any(char.isalpha() for char in text)
    )


def _numbers_columns(lines: list[Line]) -> bool:
    """Whether the first is the line of `1 2 3` or `А 1 2` that official tables have between headers and words."""
    texts = [cell_text(cell) for line in lines[:1] for cell in dict.fromkeys(line)]
    numbers = texts[1:] if texts[:1] in (["А"], ["A"]) else texts
    if len(texts) < 3 or numbers != [str(number) for number in range(1, len(numbers) + 1)]:
        return False
    return any(re.search(r"[^\W\d]{3}", cell_text(cell)) for line in lines[1:3] for cell in line)


def _has_run_of_years(texts: list[str]) -> bool:
    years = [int(text[:4]) for text in texts if _YEAR.fullmatch(text)]
    return len(years) > 1 and all(abs(later - earlier) == 1 for earlier, later in pairwise(years))


def _is_styled(line: Line) -> bool:
    def stands_out(cell: Element) -> bool:
        classes = f"{cell.get('class', '')} {next(cell.iterancestors()).get('class', '')}"
        bold = any(visible_text(part) == cell_text(cell) for part in cell.iter("b", "strong"))
        return bold or bool(_HEADER_CLASS.search(classes))

    return all(stands_out(cell) for cell in line if cell is not None and cell_text(cell))


def _continues_header(lines: list[Line], depth: int) -> bool:
    above, line = lines[depth - 1], lines[depth]
    if is_banner(line):
        return False
    if is_marked_header(line):
        return not all(map(is_marked_header, lines[depth:])) or len(lines) == depth + 1
    if any(upper is lower and upper is not None for upper, lower in zip(above, line, strict=False)):
        return True
    has_groups = len(set(above)) < len(set(line))
    return has_groups and not is_marked_header(above) and _reads_as_header(line, lines[depth + 1 :])


def _column_names(head: list[list[str]]) -> list[str]:
    names, seen = [], Counter[str]()
    for at in range(max(map(len, head), default=0)):
        name = " ".join(dict.fromkeys(texts[at] for texts in head if at < len(texts) and texts[at])).rstrip(": ")
        seen[name.lower()] += 1
        count = seen[name.lower()]
        # Unnamed columns are counted among themselves, so a new named column does not rename them.
        names.append(f"#{count}" if not name else name if count == 1 else f"{name} ({count})")
    return names


def _is_record(line: Line, head: Sequence[list[str]]) -> bool:
    """Not a blank, hidden or total line, nor the header again."""
    cells = [cell for cell in line if cell is not None]
    first = next(filter(None, map(visible_text, cells)), "")
    if not first:
        return any(cell.find(".//img") is not None for cell in cells)
    # «Всего за час» may be the title of a book, but then it has a link.
    is_total = _TOTAL.fullmatch(first) and all(cell.find(".//a") is None for cell in cells)
    if is_total or next(cells[-1].iterancestors()).get(HIDDEN) is not None:
        return False
    return not any(first in texts and [cell_text(cell) for cell in line] == texts for texts in head)
