import contextlib
import os
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

import msgspec
from click import ClickException
from django.conf import settings
from django.db import connection, transaction
from django.db.models import AutoField, Model
from django.utils import timezone

from webapp.administration.backups.format import FORMAT, MANIFEST, Manifest, SavedTable, applied_schema, member, quoted

ROWS_A_FETCH = 100  # a row may be a whole page


def save_backup(path: Path) -> None:
    """The file is finished aside, readable by its owner alone, and then moved into place."""
    if path.exists() and not _may_be_replaced(path):
        raise ClickException(f"{path} exists and is not a backup. Choose another name.")
    if not path.parent.is_dir():
        raise ClickException(f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".gid-") as folder:
        draft = Path(folder, "backup")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with _one_moment(), ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                _write_all(archive)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def _may_be_replaced(path: Path) -> bool:
    if not (path.is_file() and is_zipfile(path)):
        return path.is_file() and path.stat().st_size == 0  # as `mktemp` leaves it
    with ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


@contextlib.contextmanager
def _one_moment() -> Iterator[None]:
    """Every table is read as it was at the start, and no writer has to wait."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
            return
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_all(archive: ZipFile) -> None:
    migrations, models = applied_schema()
    if not migrations:
        raise ClickException(f"There is no data in {settings.DATA_DIR}. Check GID_DATA_DIR and GID_DATABASE_URL.")
    tables = {}
    for name, model in models.items():
        with archive.open(member(name), "w", force_zip64=True) as file:
            tables[name] = _write_table(model, file)
    manifest = Manifest(FORMAT, version("gid"), timezone.now(), settings.SECRET_KEY, migrations, tables)
    archive.writestr(MANIFEST, msgspec.json.encode(manifest))


def _write_table(model: type[Model], file: IO[bytes]) -> SavedTable:
    """The values are the database's own, so that no field of a later release reads a meaning into them."""
    columns, encoder = [str(it.column) for it in model._meta.local_concrete_fields], msgspec.json.Encoder()
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {quoted(columns)} FROM {quoted([model._meta.db_table])}")
        while rows := cursor.fetchmany(ROWS_A_FETCH):
            file.write(encoder.encode_lines(rows))
    return SavedTable(columns, _last_id(model) if isinstance(model._meta.pk, AutoField) else 0)


def _last_id(model: type[Model]) -> int:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sequence = [model._meta.db_table, model._meta.pk.column]
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", sequence)
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        return int(cursor.fetchone()[0] or 0)
