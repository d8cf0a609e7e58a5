import zlib
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec
from click import ClickException
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState
from django.db.models import Model

FORMAT = 1
MANIFEST = "gid-backup.json"
MAX_MANIFEST_BYTES = 2**20

MigrationKey = tuple[str, str]  # an app and a migration of it


class Header(msgspec.Struct):
    format: int


class SavedTable(msgspec.Struct):
    columns: list[str]
    last_id: int  # ids are not given out twice: marks and facts name parameters and pages that may be deleted since


class Manifest(Header):
    release: str
    made_at: datetime
    secret_key: str
    migrations: list[MigrationKey]  # each app's last
    tables: dict[str, SavedTable]


def member(table: str) -> str:
    return f"tables/{table}.jsonl"


def checked_manifest(path: Path) -> Manifest:
    """Reads the whole file, so that damage is found before the database is touched."""
    try:
        with ZipFile(path) as archive, archive.open(MANIFEST) as file:
            text = file.read(MAX_MANIFEST_BYTES)
            if msgspec.json.decode(text, type=Header).format > FORMAT:
                raise ClickException(f"{path} was made by a newer release. Update Gid to restore it.")
            manifest = msgspec.json.decode(text, type=Manifest)
            if archive.testzip() or not set(map(member, manifest.tables)) <= set(archive.namelist()):
                raise BadZipFile
    except (BadZipFile, KeyError, EOFError, RuntimeError, zlib.error, msgspec.DecodeError):
        raise ClickException(f"{path} is not a backup of Gid, or is damaged. Nothing was changed.") from None
    if not set(manifest.migrations) <= MigrationLoader(None).disk_migrations.keys():
        raise ClickException(f"{path} was made by a newer release ({manifest.release}). Update Gid to restore it.")
    return manifest


def applied_schema() -> tuple[list[MigrationKey], dict[str, type[Model]]]:
    """The database as it is, which is behind the code when a backup is made just before an upgrade."""
    loader = MigrationLoader(connection)
    applied = loader.applied_migrations.keys() & loader.graph.nodes.keys()
    last = sorted(key for key in applied if applied.isdisjoint(_next_in_app(loader, key)))
    return last, tables_of(loader.project_state(last))


def tables_of(state: ProjectState) -> dict[str, type[Model]]:
    models = state.apps.get_models(include_auto_created=True)
    return {it._meta.db_table: it for it in models if it._meta.managed and not it._meta.proxy}


def quoted(names: Iterable[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


def _next_in_app(loader: MigrationLoader, key: MigrationKey) -> set[MigrationKey]:
    return {child.key for child in loader.graph.node_map[key].children if child.key[0] == key[0]}
