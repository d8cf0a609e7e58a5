import json
import os
import subprocess
import threading
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.models.fields import TextField

from accounts.models import Token, User
from extraction.pages.page import Page
from tests import postgres
from tests.processes import GID
from tests.web.calling import Script
from tests.web.fact_base import NUMBER, TEXT, Collector
from webapp.administration.backups import saving
from webapp.administration.backups.format import MANIFEST, member
from webapp.projects.models import Project
from webapp.sealing import seal, unseal
from webapp.snapshots.store import store_pages

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def filled(project):
    fields = {"city": TEXT} | {f"heat {number}": NUMBER for number in range(33)}  # past the slots, into a JSON column
    Collector(project, fields).run({"https://sky.example/": [("Тверь", *["-3,50000000000000000001"] * 33)]})
    store_pages(project, [Page("<h1>Тверь</h1>", "https://sky.example/")])
    project.sites.create(origin="https://sky.example", sealed_credentials=seal(b"a cookie"))
    return project


@pytest.fixture
def backup(gid, filled, tmp_path):
    assert gid("backup", tmp_path / "gid.zip").exit_code == 0
    return tmp_path / "gid.zip"


def everything():
    """Sealed text is left out: it differs each time that it is sealed."""

    def rows(model):
        fields = [it for it in model._meta.concrete_fields if not (isinstance(it, TextField) and "sealed" in it.name)]
        return list(model._base_manager.order_by("pk").values(*(it.attname for it in fields)))

    return {model: rows(model) for model in apps.get_models() if model._meta.managed}


def rewritten(path, name, change):
    with ZipFile(path) as archive:
        members = {it: archive.read(it) for it in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for it, content in (members | {name: change(members[name])}).items():
            archive.writestr(it, content)


def with_manifest(**changes):
    return lambda path: rewritten(path, MANIFEST, lambda it: json.dumps(json.loads(it) | changes))


def test_all_data_goes_through_postgresql_and_another_key_and_comes_back(gid, filled, owner, tmp_path, settings):
    script, spent_id = Script(owner), filled.parameters.create(name="deleted").pk
    filled.parameters.filter(pk=spent_id).delete()
    gid("backup", first := tmp_path / "first.zip")
    before = everything()
    assert first.stat().st_mode & 0o777 == 0o600
    with postgres.cluster() as url:
        env = {**os.environ, "GID_DATABASE_URL": url, "GID_DATA_DIR": str(tmp_path / "elsewhere")}
        for words in ("restore", first), ("backup", second := tmp_path / "second.zip"):
            subprocess.run([GID, *words], env=env, check=True)
    Project.objects.create(workspace=owner.own_workspace, name="Made since")
    done = gid("restore", second)
    assert everything() == before
    assert unseal(filled.sites.get().sealed_credentials) == b"a cookie"
    assert script.items(f"/projects/{filled.pk}/facts", "values", where="heat 32:<0")[0]["city"] == "Тверь"
    assert filled.parameters.create(name="new").pk > spent_id
    replaced = max(settings.DATA_DIR.glob("before-restore-*.zip"))
    assert str(replaced) in done.stderr
    assert b"Made since" in ZipFile(replaced).read(member("projects_project"))


def test_a_backup_is_of_one_moment_and_keeps_no_writer_waiting(gid, filled, tmp_path, monkeypatch):
    def register():
        User.objects.create_user(f"user{User.objects.count()}@example.org", "a long password")
        connection.close()

    def write_table_after_a_visitor(*arguments, write=saving._write_table):
        (visitor := threading.Thread(target=register)).start()
        visitor.join()
        return write(*arguments)

    monkeypatch.setattr(saving, "_write_table", write_table_after_a_visitor)
    gid("backup", tmp_path / "gid.zip")
    assert User.objects.count() > 10
    assert ZipFile(tmp_path / "gid.zip").read(member("accounts_user")).count(b"\n") == 1


def test_a_backup_of_an_earlier_release_is_migrated(gid, owner, tmp_path):
    call_command("migrate", "administration", "zero", verbosity=0)
    gid("backup", tmp_path / "old.zip")
    call_command("migrate", verbosity=0)
    Script(owner)
    assert member("administration_admission") not in ZipFile(tmp_path / "old.zip").namelist()
    assert gid("restore", tmp_path / "old.zip").exit_code == 0
    assert (User.objects.get().admissions.count(), Token.objects.count()) == (0, 0)


def test_a_bad_file_is_refused_by_name_and_changes_nothing(gid, backup):
    whole, before = backup.read_bytes(), everything()
    spoilers = [
        ("not a backup", lambda it: it.write_text("hello")),
        ("damaged", lambda it: it.write_bytes(whole[: len(whole) // 2])),
        ("damaged", lambda it: it.write_bytes(whole[:100] + bytes(500) + whole[600:])),
        ("newer release", with_manifest(format=2, tables=None)),
        ("newer release", with_manifest(migrations=[["facts", "9999_future"]])),
        ("could not be restored", lambda it: rewritten(it, member("accounts_user"), lambda _: b"")),
    ]
    for reason, spoil in spoilers:
        backup.write_bytes(whole)
        spoil(backup)
        done = gid("restore", backup)
        assert (done.exit_code, str(backup) in done.stderr, reason in done.stderr) == (1, True, True), done.stderr
    assert everything() == before


def test_a_backup_replaces_no_file_but_a_backup(gid, backup, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    assert (gid("backup", notes).exit_code, notes.read_text()) == (1, "mine")
    assert "no folder" in gid("backup", tmp_path / "missing/gid.zip").stderr
    assert gid("backup", backup).exit_code == 0
