"""The columns of a data table, or the rows of one that lies on its side."""

from collections import Counter
from collections.abc import Iterator

from extraction.domain.labels import Label, named, read_label
from extraction.domain.layout import Layout
from extraction.domain.statements import Clue, Statement
from extraction.pages.tree import Element
from extraction.records import grid as grids
from extraction.records.tables import table_layout

_LINES_READ = 40


def data_tables(layout: Layout) -> dict[Element, list[Statement]]:
    tables = {}
    for table in layout.page.root.iter("table"):
        grid = grids.table_grid(table)[:_LINES_READ] if table in layout.spans and not layout.is_aside(table) else []
        direction = table_layout(grid)
        if direction and not _holds_two_pairs_a_row(layout, grid):
            lines = grids.turned(grid) if direction == "sideways" else grid
            if columns := list(_columns(layout, lines, f"table {layout.spans[table].start}")):
                tables[table] = columns
    return tables


def _holds_two_pairs_a_row(layout: Layout, grid: list[grids.Line]) -> bool:
    if any(len(line) != 4 for line in grid) or grids.is_marked_header(grid[0]):
        return False
    labels = [read_label(grids.cell_text(cell), layout.language) for line in grid for cell in line[::2]]
    return all(labels) and any(label and label.names_property for label in labels[2:])


def _columns(layout: Layout, lines: list[grids.Line], group: str) -> Iterator[Statement]:
    start = grids.first_line(lines)
    head = lines[start : start + max(grids.header_depth(lines), 1)]
    sheet = grids.read_sheet(lines)
    headers = [[line[at] for line in head if at < len(line)] for at in range(len(sheet.headers))]
    texts = [[layout[layout.spans[cell]] for cell in cells if cell in layout.spans] for cells in headers]
    repeats = Counter(column[-1] for column in texts if column)
    for at, column in enumerate(texts):
        cells = [line[at] for line in sheet.body if at < len(line)]
        spans = [layout.spans[cell] for cell in cells if cell in layout.spans]
        spans = [span for span in spans if any(map(str.isalnum, layout[span]))]
        if spans and column and (label := _label(layout, column, is_repeated=repeats[column[-1]] > 1)):
            found = Statement.shown(layout, label, spans, Clue.COLUMN, group=group)
            found.spans = found.spans[:1]
            yield found


def _label(layout: Layout, headers: list[str], *, is_repeated: bool) -> Label | None:
    """The lowest header names the column; one that comes twice is told apart by the header above it."""
    label = read_label(headers[-1], layout.language)
    if label and is_repeated and headers[0] != headers[-1]:
        return named(f"{label.name} ({headers[0].lower()})", layout.language)._replace(unit=label.unit)
    return label
