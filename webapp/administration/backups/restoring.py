"""One transaction rebuilds the tables as the backup's release had them, fills them, and migrates them to this one."""

import base64
import contextlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import msgspec
from click import ClickException
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field, Model
from django.utils import timezone

from webapp.administration.backups.format import (
    Manifest,
    SavedTable,
    applied_schema,
    checked_manifest,
    member,
    quoted,
    tables_of,
)
from webapp.administration.backups.saving import save_backup
from webapp.sealing import SEALED_PREFIX, resealed

BYTES_A_BATCH = 2**20
DROP_ATTEMPTS = 10


def restore_backup(path: Path) -> Path | None:
    """Gives the file in which it has saved the data that it replaced, if there was any."""
    manifest = checked_manifest(path)
    replaced = None
    if present := applied_schema()[1]:
        replaced = settings.DATA_DIR / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
        save_backup(replaced)
    try:
        with _all_or_nothing(), ZipFile(path) as archive:
            _drop([*present, MigrationRecorder.Migration._meta.db_table])
            models = tables_of(MigrationExecutor(connection).migrate(manifest.migrations))
            connection.check_constraints()  # on PostgreSQL it defers again those that a migration made immediate
            _fill(archive, manifest, models)
            connection.check_constraints()  # PostgreSQL alters no table that has checks pending
            call_command("migrate", verbosity=0, interactive=False)
    except (DatabaseError, KeyError, TypeError, ValueError) as error:
        if replaced:
            replaced.unlink()
        reason = str(error).partition("\n")[0]
        raise ClickException(f"{path} could not be restored ({reason}). Nothing was changed.") from error
    return replaced


@contextlib.contextmanager
def _all_or_nothing() -> Iterator[None]:
    connection.disable_constraint_checking()  # SQLite changes its schema in a transaction only if this comes first
    try:
        with transaction.atomic():
            yield
    finally:
        connection.enable_constraint_checking()


def _drop(tables: list[str]) -> None:
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            for table in tables:
                cursor.execute(f"DROP TABLE IF EXISTS {quoted([table])}")
            return
        # A busy site locks the same tables in another order, and either side may be the one that has to give way.
        for attempts_left in reversed(range(DROP_ATTEMPTS)):
            try:
                with transaction.atomic():
                    cursor.execute(f"DROP TABLE IF EXISTS {quoted(tables)} CASCADE")
                return
            except OperationalError:
                if not attempts_left:
                    raise


def _fill(archive: ZipFile, manifest: Manifest, models: dict[str, type[Model]]) -> None:
    for name, table in manifest.tables.items():
        fields = {it.column: it for it in models[name]._meta.local_concrete_fields}
        readers = [(place, read) for place, it in enumerate(table.columns) if (read := _reader(fields[it], manifest))]
        insert = f"INSERT INTO {quoted([name])} ({quoted(table.columns)}) VALUES ({', '.join(['%s'] * len(fields))})"
        with archive.open(member(name)) as file, connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {quoted([name])}")  # a migration may have put rows there
            while lines := file.read(BYTES_A_BATCH) + file.readline():
                rows = msgspec.json.Decoder(list).decode_lines(lines)
                for row in rows:
                    for place, read in readers:
                        row[place] = None if row[place] is None else read(row[place])
                cursor.executemany(insert, rows)
        _continue_ids(models[name], table)


def _reader(field: "Field[Any, Any]", manifest: Manifest) -> Callable[[str], object] | None:
    """For a column whose JSON the database cannot take as it is."""
    if field.name.startswith(SEALED_PREFIX):
        # Under this installation's key, which the running site and its workers elsewhere already hold.
        return lambda sealed: resealed(sealed, manifest.secret_key)
    if field.get_internal_type() == "BinaryField":
        return base64.b64decode
    return _moment if field.get_internal_type() == "DateTimeField" else None


def _moment(text: str) -> object:
    moment = datetime.fromisoformat(text)
    return connection.ops.adapt_datetimefield_value(moment.replace(tzinfo=moment.tzinfo or UTC))


def _continue_ids(model: type[Model], table: SavedTable) -> None:
    if not table.last_id:
        return
    name = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sequence = [name, model._meta.pk.column, table.last_id]
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", sequence)
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [name, table.last_id])
