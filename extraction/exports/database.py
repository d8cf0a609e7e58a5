"""An SQLite file with the tables `facts` and `params`."""

import shutil
import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from extraction.exports.table import Table, as_text, distinct, encodable, fits_double
from extraction.messages import GidError, Message, say
from extraction.values.types import NUMERIC_KINDS, Kind, Value

MAX_COLUMNS = 2000


def write_sqlite(table: Table, file: BinaryIO) -> list[Message]:
    if len(table.columns) > MAX_COLUMNS:
        raise GidError(say("SQLite holds at most %(limit)s columns. Export as CSV or JSON.", limit=MAX_COLUMNS))
    with TemporaryDirectory() as folder:
        path = Path(folder, "facts.sqlite")
        with closing(sqlite3.connect(path)) as database, database:
            _fill(database, table)
        with path.open("rb") as written:
            shutil.copyfileobj(written, file)
    return []


def _fill(database: sqlite3.Connection, table: Table) -> None:
    names = distinct(encodable(column.name).replace("\0", " ") for column in table.columns)
    types = [column.type for column in table.columns]
    database.execute("CREATE TABLE params (name TEXT, type TEXT, unit TEXT)")
    database.executemany(
        "INSERT INTO params VALUES (?, ?, ?)",
        [(name, type_.kind.value, type_.unit) for name, type_ in zip(names, types, strict=True)],
    )
    database.execute(f"CREATE TABLE facts ({', '.join(map(_definition, names, (type_.kind for type_ in types)))})")
    database.executemany(
        f"INSERT INTO facts VALUES ({', '.join('?' * len(names))})", (list(map(_stored, row)) for row in table.rows)
    )


def _definition(name: str, kind: Kind) -> str:
    quoted = '"' + name.replace('"', '""') + '"'
    # A numeric column declares no type: its affinity would turn a stray `036` into 36 and round a long number.
    return quoted if kind in NUMERIC_KINDS or kind is Kind.BOOLEAN else f"{quoted} TEXT"


def _stored(value: Value) -> str | int | float | None:
    if value is None or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, Decimal) and fits_double(value):
        return float(value)
    return encodable(as_text(value))
