"""A page's records, by the rule in a spec."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from weakref import WeakKeyDictionary

from extraction.language.folding import folded
from extraction.pages.page import Page
from extraction.pages.text import tidy, visible_text
from extraction.pages.tree import Element
from extraction.records.grid import SECTION, Line, read_sheet, table_grid, turned
from extraction.specs.format import Rows
from extraction.specs.paths import evaluate


@dataclass(slots=True)
class Record:
    elements: list[Element]  # its siblings, its table row, or its cells in a sideways table; paths start at the first
    cells: dict[str, Element] = field(default_factory=dict)  # in a table: by header

    def cell(self, header: str) -> Element | None:
        if header in self.cells:
            return self.cells[header]
        return self.cells.get(_matching_header(header, tuple(self.cells)))

    @property
    def text(self) -> str:
        if len(self.elements) == 1:
            return visible_text(self.elements[0])
        return tidy(" ".join(f"{visible_text(element)} {element.tail or ''}" for element in self.elements))


_LAST_FOUND: WeakKeyDictionary[Page, tuple[Rows, list[Record]]] = WeakKeyDictionary()


def find_records(rows: Rows, root: Element) -> list[Record]:
    found = [node for node in evaluate(rows.xpath, root) if isinstance(node, Element)]
    if rows.layout == "records":
        return sibling_records(found, rows.span)
    return [record for table in found for record in table_records(table, sideways=rows.layout == "sideways")]


def records_on(page: Page, rows: Rows) -> list[Record]:
    """The same list while the rule stays the same: the annotator reads a table many times for each click."""
    last = _LAST_FOUND.get(page)
    if last is None or last[0] != rows:
        last = _LAST_FOUND[page] = rows, find_records(rows, page.root)
    return last[1]


def sibling_records(firsts: list[Element], span: int) -> list[Record]:
    """Each record runs from its first element up to the next record, over at most `span` siblings."""
    if span <= 1:
        return [Record([first]) for first in firsts]
    starts = set(firsts)
    records, unclosed = [], []
    closed_kinds: set[tuple[object, str]] = set()
    for first in firsts:
        record = Record([first])
        records.append(record)
        for sibling in islice(first.itersiblings("*"), span):
            if sibling in starts:
                closed_kinds.update(map(_kind, record.elements))
                break
            record.elements.append(sibling)
        else:
            del record.elements[span:]
            unclosed.append(record)
    # No next record ends the last one, so it must not take in the pager or footer that follows it.
    for record in unclosed if closed_kinds else ():
        while len(record.elements) > 1 and _kind(record.elements[-1]) not in closed_kinds:
            record.elements.pop()
    return records


def table_records(table: Element, *, sideways: bool) -> list[Record]:
    grid = table_grid(table)
    sheet = read_sheet(turned(grid) if sideways else grid)
    records, rows_seen = [], set[Element]()
    for line, section in zip(sheet.body, sheet.sections, strict=True):
        cells = {header: cell for header, cell in zip(sheet.headers, line, strict=False) if cell is not None}
        if section is not None:
            cells[SECTION] = section
        elements = [cell for cell in dict.fromkeys(line) if cell is not None] if sideways else _own_row(line, rows_seen)
        records.append(Record(elements, cells))
    return records


def _own_row(line: Line, earlier: set[Element]) -> list[Element]:
    """Cells that hang from the rows above are in the line too."""
    rows = dict.fromkeys(cell.getparent() for cell in line if cell is not None)
    found = [row for row in rows if row is not None]
    own = ([row for row in found if row not in earlier] or found)[-1]
    earlier.add(own)
    return [own]


def _kind(element: Element) -> tuple[object, str]:
    return element.tag, element.get("class", "").partition(" ")[0]


@lru_cache(maxsize=4096)
def _matching_header(wanted: str, headers: tuple[str, ...]) -> str:
    """The one header that reads the same; failing that, the one that differs only in its date («Курс на 04.01»)."""
    for key in (_spelling, _without_dates):
        matches = [header for header in headers if key(header) == key(wanted)]
        if len(matches) == 1 and key(wanted):
            return matches[0]
    return ""


def _spelling(header: str) -> str:
    return folded(header).replace(" ", "")


def _without_dates(header: str) -> str:
    return re.sub(r"\d{1,4}[./-]\d\d[./-]\d{2,4}|\d\d\.\d\d", "", _spelling(header))
