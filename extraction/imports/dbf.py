"""Anyone's DBF, and our own bundle with its full names and continued text."""

import json
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import chardet
from dbfread import DBF, FieldParser, MissingMemoFile

from extraction.exports.dbf import OVERFLOW_SUFFIX, PARAMS_FILE, overflow_path
from extraction.exports.dbf.layout import MAX_FIELDS, MAX_RECORD_BYTES
from extraction.exports.dbf.names import CONTINUATION, ROW_KEY
from extraction.exports.dbf.text import CP866, CP1251, FIELD_BYTES, UTF8, restored
from extraction.exports.table import Column, Table, as_text, distinct
from extraction.imports.archive import damage_reported
from extraction.imports.columns import native_column, read_cell
from extraction.imports.grid import check_size
from extraction.messages import GidError, say
from extraction.values.types import Kind, Value, ValueType
from extraction.values.units import canonical_unit

Fields = dict[str, list[Value]]

_CODE_PAGES = (UTF8, CP1251, CP866)
_UNDECLARED = (0x00, 0x57)  # none, and "whatever Windows was set to"
_ENDINGS = (".dbf", ".cpg", ".dbt", ".fpt")


class _ExactParser(FieldParser):  # type: ignore[misc]
    """dbfread gives fractions as floats."""

    def parseN(self, field: Any, data: bytes) -> int | Decimal | None:
        text = data.strip(b" *\0").decode().replace(",", ".")
        if not text.strip("."):
            return None
        return int(text) if text.lstrip("+-").isdigit() and not field.decimal_count else Decimal(text)

    parseF = parseN


def read_dbf(data: bytes) -> Table:
    with damage_reported(), TemporaryDirectory() as folder:
        path = Path(folder, "table.dbf")
        path.write_bytes(data)
        return _table(path)


def read_bundle(data: bytes) -> Table:
    with damage_reported(), TemporaryDirectory() as folder, ZipFile(BytesIO(data)) as archive:
        for member in archive.namelist():
            name = PurePosixPath(member.lower()).name
            if name.endswith(_ENDINGS) and not name.startswith("."):  # macOS adds a `._` twin of each file
                with Path(folder, name).open("xb") as file:
                    file.write(archive.read(member))
        tables = set(Path(folder).glob("*.dbf"))
        tables -= {*map(overflow_path, tables), Path(folder, PARAMS_FILE.lower())}
        if len(tables) != 1:
            raise GidError(say("The archive must hold one DBF table. Other tables go in as XLSX or CSV."))
        return _table(tables.pop())


def _table(path: Path) -> Table:
    fields = _whole_fields(path)
    params_path = path.with_name(PARAMS_FILE.lower())
    params = _whole_fields(params_path) if params_path.exists() else {}
    rows = len(next(iter(fields.values())))
    known = {
        as_text(field): Column(as_text(name), ValueType(Kind(as_text(kind)), canonical_unit(as_text(unit))))
        for field, name, kind, unit in zip(*params.values(), strict=True)
    }
    fields.pop(ROW_KEY if overflow_path(path).exists() else "", None)
    columns, values = [], []
    now = datetime.now(UTC).replace(tzinfo=None)
    for field in dict.fromkeys([*known, *fields]):
        cells = fields.get(field) or [None] * rows
        column = known.get(field) or native_column(field, cells)
        columns.append(column)
        values.append([_retyped(cell, column.type, now) if isinstance(cell, str) else cell for cell in cells])
    names = distinct(column.name for column in columns)
    return Table(
        [Column(name, column.type) for name, column in zip(names, columns, strict=True)],
        list(zip(*values, strict=True)),
    )


def _retyped(text: str, type_: ValueType, now: datetime) -> Value:
    if type_.kind is not Kind.LIST:
        return read_cell(text, type_, now)
    with suppress(ValueError):
        if text.startswith('["'):
            return list(map(str, json.loads(text)))
    return text.split("; ")


def _whole_fields(path: Path) -> Fields:
    """Each field with its continuations, from the same file and from the second one."""
    fields: Fields = {}
    for name, cells in _fields(path).items():
        if fields and CONTINUATION.fullmatch(name):
            head = next(reversed(fields))
            fields[head] = [as_text(start) + as_text(rest) for start, rest in zip(fields[head], cells, strict=True)]
        else:
            fields[name] = cells
    if overflow_path(path).exists():
        _append_overflow(fields, _fields(overflow_path(path)))
    return {
        name: [restored(cell) or None if isinstance(cell, str) else cell for cell in cells]
        for name, cells in fields.items()
    }


def _append_overflow(fields: Fields, overflow: Fields) -> None:
    lines = {key: line for line, key in enumerate(fields[ROW_KEY])}
    parts: dict[tuple[str, int], list[str]] = defaultdict(list)
    for key, name, _, text in sorted(zip(*overflow.values(), strict=True)):
        if key in lines:  # the user may have deleted the row since
            parts[as_text(name), lines[key]].append(as_text(text))
    for (name, line), texts in parts.items():
        if name not in fields:
            check_size(len(lines) * (len(fields) + 1))
            fields[name] = [None] * len(fields[ROW_KEY])
        fields[name][line] = as_text(fields[name][line]) + "".join(texts)


def _fields(path: Path) -> Fields:
    raw = DBF(path, encoding="latin-1", ignorecase=False, raw=True, recfactory=None, ignore_missing_memofile=True)
    header = raw.header
    check_size(header.numrecords * len(raw.fields))
    if path.stat().st_size < header.headerlen + header.numrecords * header.recordlen:
        raise GidError(say("The DBF file is cut short. Copy or download it again."))
    full = len(raw.fields) == MAX_FIELDS or header.recordlen > MAX_RECORD_BYTES - FIELD_BYTES
    if full and raw.field_names[0] == ROW_KEY and not overflow_path(path).exists():
        raise GidError(
            say("This table continues in a “%(end)s.dbf” file. Upload both in one zip.", end=OVERFLOW_SUFFIX)
        )
    try:
        table = DBF(path, encoding=_encoding(path, raw), ignorecase=False, parserclass=_ExactParser, recfactory=None)
    except MissingMemoFile as error:
        raise GidError(say("This DBF keeps text in a .dbt or .fpt file. Upload both in one zip.")) from error
    records = list(table)
    return {
        name: [_value(record[place][1]) for record in records]
        for place, name in enumerate(distinct(table.field_names))
        if table.fields[place].type != "0"  # FoxPro's own flags
    }


def _encoding(path: Path, raw: Any) -> str | None:
    """None leaves it to the language byte."""
    cpg = path.with_suffix(".cpg")
    named = cpg.read_text("latin-1").upper() if cpg.exists() else ""
    if declared := [page.codec for page in _CODE_PAGES if page.cpg in named]:
        return declared[0]
    if raw.header.language_driver not in _UNDECLARED:
        return None
    cells = (
        cell.strip(b" \0")
        for record in raw
        for (_, cell), field in zip(record, raw.fields, strict=True)
        if field.type == "C"
    )
    text = b" ".join(cell for cell in cells if not cell.isascii())
    codecs = [page.codec for page in _CODE_PAGES]
    return chardet.detect(text, include_encodings=codecs, no_match_encoding=CP1251.codec)["encoding"]


def _value(value: object) -> Value:
    if value is None or isinstance(value, str | int | Decimal | date):
        return value
    return Decimal(repr(value)) if isinstance(value, float) else value.hex() if isinstance(value, bytes) else str(value)
