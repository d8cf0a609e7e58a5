"""A table of facts as a file in any of the formats that Gid writes."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, NamedTuple

from extraction.exports.database import write_sqlite
from extraction.exports.dbf import write_dbf
from extraction.exports.dbf.download import write_download
from extraction.exports.dbf.text import CP866, CP1251, UTF8, CodePage
from extraction.exports.delimited import write_csv, write_excel_csv
from extraction.exports.structured import write_json, write_json_lines, write_xml
from extraction.exports.table import Column, Table
from extraction.exports.workbook import write_xlsx
from extraction.messages import GidError, Message, say

__all__ = ["FORMATS", "Column", "Format", "Table", "Written", "check_ending", "export", "write_export"]

_DBF = (".dbf", "application/x-dbf")
_ZIP = (".zip", "application/zip")
_CSV = (".csv", "text/csv; charset=utf-8")


class Format(NamedTuple):
    ending: str  # with its dot
    mime: str
    writer: Callable[[Table, BinaryIO], list[Message]] | CodePage  # a code page stands for DBF


class Written(NamedTuple):
    ending: str
    mime: str
    notes: list[Message]


# The first format with a given ending is the one that a file's name selects.
FORMATS = {
    "dbf": Format(*_DBF, CP1251),
    "dbf-cp866": Format(*_DBF, CP866),
    "dbf-utf8": Format(*_DBF, UTF8),
    "dbf-bundle": Format(*_ZIP, CP1251),
    "dbf-bundle-cp866": Format(*_ZIP, CP866),
    "dbf-bundle-utf8": Format(*_ZIP, UTF8),
    "csv": Format(*_CSV, write_csv),
    "csv-excel": Format(*_CSV, write_excel_csv),
    "xlsx": Format(".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", write_xlsx),
    "json": Format(".json", "application/json", write_json),
    "jsonl": Format(".jsonl", "application/x-ndjson", write_json_lines),
    "xml": Format(".xml", "application/xml", write_xml),
    "sqlite": Format(".sqlite", "application/vnd.sqlite3", write_sqlite),
}


def export(format_key: str, table: Table, file: BinaryIO, stem: str = "facts") -> Written:
    """`stem` names the files inside a bundle. A bare DBF that cannot hold the table comes out as the bundle."""
    if format_key not in FORMATS:
        raise GidError(
            say("There is no format “%(key)s”. Choose one of %(keys)s.", key=format_key, keys=", ".join(FORMATS))
        )
    _check_columns(table)
    ending, mime, writer = FORMATS[format_key]
    if not isinstance(writer, CodePage):
        return Written(ending, mime, writer(table, file))
    bundled, notes = write_download(table, file, stem, writer, bundle=(ending, mime) == _ZIP)
    return Written(*(_ZIP if bundled else _DBF), notes)


def check_ending(path: Path | str) -> str:
    """The key of the format that the file's name selects."""
    for key, found in FORMATS.items():
        if found.ending == Path(path).suffix.lower():
            return key
    endings = ", ".join(dict.fromkeys(found.ending for found in FORMATS.values()))
    raise GidError(say("The name “%(name)s” must end in one of %(endings)s.", name=Path(path).name, endings=endings))


def write_export(path: Path | str, table: Table) -> list[Message]:
    """Files are finished aside and then moved into place, so a failure leaves what was there."""
    path = Path(path)
    key = check_ending(path)
    _check_columns(table)
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".gid-") as folder:
            draft = Path(folder, path.name)
            if key == "dbf":
                notes = write_dbf(table, draft, CP1251)
            else:
                with draft.open("wb") as file:
                    notes = export(key, table, file, path.stem).notes
            draft.replace(path)
            for companion in Path(folder).iterdir():
                companion.replace(path.with_name(companion.name))
    except OSError as error:
        raise GidError(
            say(
                "Could not write %(path)s: %(reason)s. Choose another place.", path=path, reason=error.strerror or error
            )
        ) from error
    return notes


def _check_columns(table: Table) -> None:
    if not table.columns:
        raise GidError(say("There is nothing to export yet. Add a parameter first."))
