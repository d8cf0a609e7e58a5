"""Which tables hold data, which way they read, and the rule that finds one again on other pages."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import Literal, NamedTuple

from extraction.learning.hooks import tag_test
from extraction.pages.appearance import STRUCK_TAGS
from extraction.pages.text import visible_text
from extraction.pages.tree import Element
from extraction.records import grid as grids
from extraction.records.grid import Line, cell_text
from extraction.records.rule import place_of, singling_tests
from extraction.specs.format import Rows
from extraction.specs.paths import evaluate
from extraction.specs.rows import table_records
from extraction.specs.syntax import literal

HEADERS_IN_RULE = 5
SIDEWAYS_MARGIN = 0.15  # how much more alike a row's cells must be than a column's


class TableCell(NamedTuple):
    rows: Rows
    column: str


def table_around(element: Element) -> TableCell | None:
    """None unless the element is in a body cell of a data table."""
    for cell in (element, *element.iterancestors()):
        table = next(cell.iterancestors("table"), None) if cell.tag in ("td", "th") else None
        if table is None or (rows := table_rule(table)) is None:
            continue
        for record in table_records(table, sideways=rows.layout == "sideways"):
            for header, found in record.cells.items():
                if found is cell:
                    return TableCell(rows, header)
        return None
    return None


def table_rule(table: Element) -> Rows | None:
    """None for a table with no headers, a table of labels and values, and one that only lays the page out."""
    grid = grids.table_grid(table, grids.SAMPLE_LINES)
    layout = table_layout(grid)
    if layout is None:
        return None
    lines = grids.turned(grid) if layout == "sideways" else grid
    start = grids.first_line(lines)
    test = _header_test(lines[start], "*/tr/*[1]" if layout == "sideways" else f"*/tr[position()<={start + 3}]/*")
    return Rows(_table_path(table, test), layout)


def holds_data(table: Element) -> bool:
    return table_layout(grids.table_grid(table, grids.SAMPLE_LINES)) is not None


def table_layout(grid: list[Line]) -> Literal["table", "sideways"] | None:
    lines = [line for line in grid[: grids.SAMPLE_LINES] if not grids.is_banner(line)]
    if len(lines) < 2 or any(cell is not None and cell.find(".//table") is not None for cell in lines[0]):
        return None
    depth = grids.header_depth(grid)
    if _is_sideways(lines, depth):
        return "sideways"
    return "table" if depth and not _holds_pairs(lines) else None


def _is_sideways(lines: list[Line], depth: int) -> bool:
    columns = grids.turned(lines)
    labels = [cell_text(line[0]) for line in lines[1:]]
    if len(columns) < 3 or not all(labels) or any(map(grids.is_number, labels)):
        return False
    if grids.is_marked_header(columns[0]) and not grids.is_marked_header(lines[0]):
        return True
    values = [line[1:] for line in lines[depth:]]
    if len(values) < 2 or _alike(values) <= _alike(grids.turned(values)) + SIDEWAYS_MARGIN:
        return False
    return len(set(labels)) > 0.7 * len(labels)


def _alike(lines: list[Line]) -> float:
    """How far the cells of each line are written in one way."""
    shapes = [Counter(_shape(text) for cell in line if (text := _value(cell))) for line in lines]
    return fmean([max(found.values()) / found.total() for found in shapes if found] or [0])


def _value(cell: Element | None) -> str:
    return "" if cell is None else visible_text(cell, set(cell.iter(*STRUCK_TAGS))).strip("-–—")


def _shape(text: str) -> str:
    """A number keeps its unit and whether it is a fraction; all words are one shape."""
    return re.sub(r"[-+−]?\d[\d\s]*", "9", text) if grids.is_number(text) else "words"


def _holds_pairs(lines: list[Line]) -> bool:
    """Two columns hold labels and values when the values are of all sorts, even under «Параметр | Значение»."""
    if max(map(len, lines)) != 2:
        return False
    labels = [cell_text(line[0]) for line in lines[1:]]
    if all(map(grids.is_number, labels)):
        return False
    return all(label.endswith(":") for label in labels) or _alike([[line[-1] for line in lines[1:]]]) < 0.7


def _header_test(line: Line, cells: str) -> str:
    """Any two of the headers will do, so that a column may be added, moved, dropped or renamed."""
    texts = dict.fromkeys(str(cell.xpath("normalize-space()")) for cell in line if cell is not None)
    lasting = [text for text in texts if 0 < len(text.strip()) <= 60 and not re.search(r"\d", text)][:HEADERS_IN_RULE]
    if not lasting:
        return ""
    any_of = " or ".join(f"normalize-space()={literal(text)}" for text in lasting)
    return f"[count({cells}[{any_of}])>={2 if len(lasting) > 2 else 1}]"


def _table_path(table: Element, test: str) -> str:
    """Tables with the same headers are one table in parts, unless the markup tells this one from the others."""
    if not test:
        return place_of(table)
    narrow = (place + test for place in _places(table))
    return next((xpath for xpath in narrow if evaluate(xpath, table) == [table]), f"//table{test}")


def _places(table: Element) -> Iterator[str]:
    yield "//table"
    for element in (table, *table.iterancestors()):
        for test in singling_tests(element):
            yield f"//{tag_test(element)}{test}" + ("" if element is table else "//table")
