"""A URL list or an earlier fact base, from TXT, CSV, XLSX, DBF or a zipped DBF bundle."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Literal

from extraction.exports.table import Table, as_text
from extraction.imports.addresses import addresses_in, is_list, line_cells, table_cells
from extraction.imports.archive import member_names
from extraction.imports.columns import read_columns
from extraction.imports.dbf import read_bundle, read_dbf
from extraction.imports.delimited import split_rows
from extraction.imports.grid import headed, without_total
from extraction.imports.workbook import linked_cells, read_workbook
from extraction.messages import GidError, say
from extraction.pages.saved import MAX_FILE_BYTES, decoded
from extraction.records.ranges import expand_templates

__all__ = ["LIST_ENDINGS", "listed_templates", "listed_urls", "read_table", "read_urls"]

LIST_ENDINGS = (".csv", ".tsv", ".xlsx", ".dbf", ".zip")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_MARKUP_OR_JSON = re.compile(r'\s*(?:<(?:\?xml|!doctype|html|table)\b|\[\s*[\[{]|\{\s*")', re.IGNORECASE)


def read_table(data: bytes, name: str, is_text: Callable[[str], bool] = lambda _: False) -> Table:
    """The rows are a list. A cell stays text if reading it would lose a part, or if its column's name `is_text`."""
    match _format_of(data, name):
        case "xlsx":
            return without_total(read_workbook(data, is_text))
        case "dbf":
            return read_dbf(data)
        case "bundle":
            return read_bundle(data)
    text = decoded(data)
    if _MARKUP_OR_JSON.match(text):
        raise GidError(say("This is HTML, XML or JSON, not a table. Save it as XLSX or CSV."))
    rows, separator = split_rows(text)
    return without_total(read_columns(headed(rows), separator, is_text))


def read_urls(data: bytes, name: str) -> list[str]:
    """Each address once, in the order of the file."""
    match _format_of(data, name):
        case "xlsx":
            rows = linked_cells(data)
        case "dbf" | "bundle":
            rows = [list(map(as_text, row)) for row in read_table(data, name).rows]
        case _ if name.lower().endswith((".csv", ".tsv")):
            rows = table_cells(decoded(data))
        case _:
            rows = list(map(line_cells, decoded(data).splitlines()))
    if found := addresses_in(rows):
        return found
    raise GidError(say("The file has no web addresses. Put one on each line, such as https://example.org/page."))


def listed_urls(data: bytes, name: str) -> list[str]:
    """With the ranges spelled out."""
    return expand_templates(listed_templates(data, name), datetime.now().astimezone().date())


def listed_templates(data: bytes, name: str) -> list[str]:
    """The addresses of a file that is a list of them. A text that only cites some gives none."""
    if name.lower().endswith(LIST_ENDINGS):
        return read_urls(data, name)
    _format_of(data, name)  # refuses an empty or huge file
    lines = [line for line in map(str.strip, decoded(data).splitlines()) if line and not line.startswith("#")]
    urls = addresses_in(list(map(line_cells, lines)))
    return urls if is_list(set(lines), urls) else []


def _format_of(data: bytes, name: str) -> Literal["xlsx", "dbf", "bundle", "text"]:
    if len(data) > MAX_FILE_BYTES:
        raise GidError(say("The file is larger than %(limit)s MB.", limit=MAX_FILE_BYTES // 2**20))
    if not data.strip():
        raise GidError(say("The file is empty."))
    if data.startswith(_OLE_SIGNATURE):
        raise GidError(say("This is an old or password-protected Office file. Save it as plain XLSX or CSV."))
    if data.startswith(b"PK\x03\x04"):
        return "xlsx" if "xl/workbook.xml" in member_names(data) else "bundle"
    return "dbf" if name.lower().endswith(".dbf") else "text"
