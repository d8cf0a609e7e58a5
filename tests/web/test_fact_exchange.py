"""Facts leave by a data link, and come in from a file."""

from datetime import date
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.models import Role
from extraction.values.types import Kind, ValueType
from tests.web.fact_base import DATE, NUMBER, TEXT, Collector
from webapp.facts import chores
from webapp.facts.history import changes_of
from webapp.facts.selection import Selection
from webapp.parameters.editing import remove
from webapp.projects.models import Project
from webapp.tasks.models import Task

FIELDS = {"Код валюты": TEXT, "Курс": NUMBER, "Дата": DATE}
BANK = "https://bank.example/rates"


@pytest.fixture
def rates(project):
    rates = Collector(project, FIELDS, in_row=["Код валюты", "Курс"])
    rates.run({BANK: [("036", "1 234,5678", "06.03.2026"), ("=USD", "-1", "06.03.2026")]})
    return rates


def link_of(client, project, ending="csv"):
    client.post(f"/projects/{project.pk}/facts/link/")
    address = f"/data/{project.data_links.latest('pk').token}/facts.{ending}"
    assert address in client.get(f"/projects/{project.pk}/facts/link/").text
    return address


def upload(site, project, name, content):
    return site.post(f"/projects/{project.pk}/facts/imports/", {"file": SimpleUploadedFile(name, content)}, follow=True)


def test_a_link_gives_the_latest_facts_with_no_sign_in_until_it_is_revoked(site, rates, project):
    address = link_of(site, project)
    rates.run({BANK: [("036", "7", "06.03.2026")]})
    lines = Client().get(address, headers={"Accept-Language": "ru"}).getvalue().decode().splitlines()
    assert lines[0] == "Код валюты,Курс,Дата,Page,Source,Collected at"
    assert [line.split(",")[:2] for line in lines[1:]] == [["'=USD", "-1"], ["036", "7"]]
    assert link_of(site, project) == address
    for ending in "xlsx", "json", "dbf":
        assert Client().get(link_of(site, project, ending)).getvalue()
    assert Client().post(address).status_code == 405
    site.post(f"/projects/{project.pk}/facts/link/{project.data_links.get().pk}/revoke/")
    assert Client().get(address).status_code == 404


def test_a_link_stops_when_its_maker_loses_access(rates, project, outsider, client_of):
    membership = project.workspace.memberships.create(user=outsider, role=Role.EDITOR)
    address = link_of(client_of(outsider), project)
    assert Client().get(address).status_code == 200
    membership.delete()
    assert Client().get(address).status_code == 404


def test_a_viewer_reads_every_screen_and_changes_nothing(site, rates, project, outsider, client_of):
    token = link_of(site, project).split("/")[2]
    viewer, facts = client_of(outsider), f"/projects/{project.pk}/facts/"
    screens = ["", "count/", "changes/", "chart/", "key/", "link/", "imports/", "download/"]
    assert {viewer.get(facts + screen).status_code for screen in screens} == {404}
    project.workspace.memberships.create(user=outsider, role=Role.VIEWER)
    assert {viewer.get(facts + screen).status_code for screen in screens} == {200}
    assert {viewer.post(facts + screen).status_code for screen in ("key/", "link/", "imports/")} == {403}
    assert token not in viewer.get(facts + "link/").text
    assert viewer.post(f"{facts}link/{project.data_links.get().pk}/revoke/").status_code == 404


@pytest.mark.parametrize("format_key", ["csv", "csv-excel", "xlsx", "dbf", "dbf-bundle"])
def test_an_export_comes_back_as_the_history_of_another_project(site, work, rates, project, owner, format_key):
    response = site.get(f"/projects/{project.pk}/facts/download/?format={format_key}")
    other = Project.objects.create(workspace=owner.own_workspace, name="Again")
    again = Collector(other, FIELDS, in_row=["Код валюты", "Курс"])
    upload(site, other, response.filename, response.getvalue())
    work()
    assert list(Selection(other, {}).table().rows) == list(Selection(project, {}).table().rows)
    run = again.run({BANK: [("036", "2", "06.03.2026"), ("=USD", "-1", "06.03.2026")]}, hour=5)
    work()
    assert len(again.rows()) == 2
    assert [(it.kind, *it.old.values()) for it in changes_of(run)] == [("changed", Decimal("1234.5678"))]


def test_two_files_that_overlap_do_not_double_the_rows(site, work, rates, project, owner):
    other = Project.objects.create(workspace=owner.own_workspace, name="Again")
    again = Collector(other, FIELDS, in_row=["Код валюты", "Курс"])
    again.run({BANK: [("840", "2", "07.03.2026")]}, hour=5)
    for format_key in "csv", "csv-excel":
        response = site.get(f"/projects/{project.pk}/facts/download/?format={format_key}")
        upload(site, other, response.filename, response.getvalue())
        work()
        assert len(again.rows()) == 3


def test_a_text_parameter_gets_its_cells_as_they_are_written(site, work, project):
    goods = Collector(project, {"Вес": TEXT, "Номер": TEXT})
    upload(site, project, "goods.csv", "вес\tНомер\n5 кг\t1,234\n800 г\t01/02/2024\n".encode())
    work()
    assert goods.rows() == [("5 кг", "1,234"), ("800 г", "01/02/2024")]


def test_columns_are_matched_by_name_and_the_others_are_kept(site, work, project):
    weather = Collector(project, {"Ветер": ValueType(Kind.QUANTITY, "м/с"), "День": DATE})
    text = "день;ВЕТЕР;Кто\r\n01.02.2020;36 км/ч;Пётр\r\n02.02.2020;сломан;\r\n"
    upload(site, project, "старое.csv", text.encode("cp1251"))
    work()
    assert weather.rows() == [(10, date(2020, 2, 1), "Пётр"), (None, date(2020, 2, 2), None)]
    assert "These columns became new parameters: Кто." in site.get(f"/projects/{project.pk}/facts/").text
    assert "already imported" in upload(site, project, "again.csv", text.encode("cp1251")).text
    remove(project.parameters.get(name="Кто"))
    assert project.parameters.filter(name="Кто").exists()
    site.post(f"/projects/{project.pk}/facts/imports/{project.imported_files.get().pk}/remove/")
    assert weather.rows(view="history") == []


@pytest.mark.parametrize("content", [b"\n", b"PK\x03\x04 broken", b"a,b\n"])
def test_a_bad_file_is_explained_and_leaves_nothing(site, work, project, content):
    upload(site, project, "old.csv", content)
    work()
    assert project.tasks.get().state == "failed"
    assert not project.imported_files.exists()
    assert not project.parameters.exists()


@pytest.mark.parametrize("zone", ["Asia/Omsk", "America/Chicago"])
def test_the_times_that_databases_write_for_none_break_no_screen(site, work, project, owner, zone):
    owner.time_zone = zone
    owner.save()
    times = "0001-01-01T00:00:00", "9999-12-31T23:59:59", "0001-01-01T00:00:00+00:00", "9999-12-31T23:59:59+00:00"
    upload(site, project, "old.csv", "".join(["n,Until,Collected at\n", *(f"5,{it},{it}\n" for it in times)]).encode())
    work()
    assert project.facts.count() == len(times)
    for screen in "", "chart/", "download/", "download/?format=xlsx", "download/?format=dbf":
        assert site.get(f"/projects/{project.pk}/facts/{screen}").status_code == 200


@pytest.mark.parametrize("ending", ["given up", "cancelled"])
def test_an_import_that_nobody_will_finish_leaves_nothing_and_can_begin_again(work, site, project, monkeypatch, ending):
    def die_midway(task, stage, done=0, total=0):
        if done:
            raise SystemExit

    content = "\n".join(["name,price", *(f"good {it},{it}" for it in range(2500))]).encode()
    upload(site, project, "old.csv", content)
    with monkeypatch.context() as patch:
        patch.setattr(Task, "report", die_midway)
        with pytest.raises(SystemExit):
            work()
    chores.clear_abandoned_imports()
    work()
    assert 0 < project.observations.count() < 2500  # its task is open, and another worker will carry on
    project.tasks.update(state=Task.State.FAILED) if ending == "given up" else project.tasks.all().delete()
    chores.clear_abandoned_imports()
    work()
    assert (project.observations.count(), project.imported_files.count()) == (0, 0)
    upload(site, project, "old.csv", content)
    work()
    chores.clear_abandoned_imports()
    work()
    assert project.facts.count() == 2500


def retype(site, parameter, kind, unit):
    sent = {"name": parameter.name, "kind": kind, "unit": unit, "accepted": "on"}
    site.post(f"/projects/{parameter.project_id}/parameters/{parameter.pk}/", sent)


@pytest.mark.parametrize("unit", ["кг", "т"])
def test_imported_numbers_keep_the_unit_of_their_file_when_the_parameter_gets_another(site, work, project, unit):
    goods = Collector(project, {"вес": ValueType(Kind.QUANTITY, unit)})
    upload(site, project, "old.csv", 'вес\n"1,234 кг"\n"2,5 кг"\n'.encode())
    work()
    retype(site, goods.parameters["вес"], "quantity", "г")
    work()
    assert sorted(goods.rows()) == [(1234,), (2500,)]


def test_an_imported_fraction_is_not_read_again_as_thousands(site, work, project):
    goods = Collector(project, {"цена": ValueType(Kind.MONEY, "₽")})
    upload(site, project, "old.csv", 'цена\n"1,234 ₽"\n"2,5 ₽"\n'.encode())
    work()
    retype(site, goods.parameters["цена"], "decimal", "₽")
    work()
    assert sorted(goods.rows()) == [(Decimal("1.234"),), (Decimal("2.5"),)]


def test_a_type_that_changes_during_an_import_reaches_all_its_rows(site, work, project, monkeypatch):
    goods, report = Collector(project, {"вес": ValueType(Kind.QUANTITY, "кг")}), Task.report

    def retype_midway(task, *progress):
        monkeypatch.setattr(Task, "report", report)
        retype(site, goods.parameters["вес"], "quantity", "г")
        work()

    goods.run({BANK: [("1 кг",)]})
    upload(site, project, "old.csv", "вес\n2000 г\n3000 г\n".encode())
    monkeypatch.setattr(Task, "report", retype_midway)
    work()
    assert sorted(goods.rows()) == [(1000,), (2000,), (3000,)]
