import json
import os
import re
import secrets
import subprocess
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from axes.models import AccessLog
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from rq import Worker

from accounts import teams
from accounts.models import Allowance, Installation, Invitation, Role, User
from extraction.messages import GidError
from extraction.specs.files import load_spec
from tests.processes import GID, ROOT
from tests.teaching import PRODUCT, teach
from tests.web.calling import Script
from tests.web.fact_base import NUMBER, TEXT, Collector
from webapp.administration import chores
from webapp.administration.chores import show_that_the_clock_goes
from webapp.administration.models import Admission
from webapp.projects.deleting import discard
from webapp.projects.models import Project
from webapp.queues import redis
from webapp.runs.control import retry_failures
from webapp.runs.starting import start_run
from webapp.runs.table import admit, page_at
from webapp.scout.feedback import scout_of

PASSWORD = "a long password"
NEWCOMER = {"email": "new@example.org", "password": PASSWORD}


def set_standing(site, user, *ticked):
    return site.post(f"/administration/users/{user.pk}/standing/", dict.fromkeys(ticked, "on"), follow=True)


def runnable(workspace, pages=1):
    project = workspace.projects.create(name="Kettles")
    teach(project, PRODUCT, [f"https://shop.example/{number}" for number in range(pages)])
    return project


def test_the_last_administrator_can_neither_resign_nor_be_switched_off_nor_leave(site, owner, outsider):
    assert "needs an administrator" in set_standing(site, owner, "is_active").text
    assert "needs an administrator" in set_standing(site, owner, "is_admin").text
    assert "needs an administrator" in site.post("/account/delete/", {"password": PASSWORD}).text
    set_standing(site, outsider, "is_active", "is_admin")
    assert set_standing(site, owner, "is_active").status_code == 200
    assert list(User.objects.filter(is_admin=True)) == [outsider]


def test_a_user_who_is_switched_off_loses_their_session_invitations_and_runs(site, outsider, client_of):
    theirs, team = client_of(outsider), teams.create_team(outsider, "Analysts")
    teams.invite(team, Role.OWNER, outsider)
    set_standing(site, outsider)
    assert theirs.get("/").status_code == 302
    assert not team.invitations.exists()
    with pytest.raises(GidError, match="switched off"):
        start_run(runnable(outsider.own_workspace))
    assert start_run(runnable(team)).is_going


def test_the_administrators_link_sets_a_password_once(site, outsider, client, settings):
    link = re.search(f'{settings.PUBLIC_URL}([^"]+)', site.post(f"/administration/users/{outsider.pk}/reset/").text)[1]
    client.post(client.get(link).url, {"new_password1": "another password", "new_password2": "another password"})
    outsider.refresh_from_db()
    assert outsider.check_password("another password")
    assert not Client().get(link).context["validlink"]


def test_the_screens_choice_of_registration_overrides_the_setting(site, client, settings):
    site.post("/administration/registration/")
    assert client.post("/account/register/", NEWCOMER).status_code == 403
    settings.REGISTRATION_OPEN = False
    site.post("/administration/registration/", {"open": ""})
    assert client.post("/account/register/", NEWCOMER).status_code == 302


def test_an_invitation_admits_one_person_in_time(site, settings):
    settings.REGISTRATION_OPEN = False
    for _ in range(3):
        site.post("/administration/invitations/")
    good, late, revoked = Admission.objects.all()
    Admission.objects.filter(pk=late.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    site.post(f"/administration/invitations/{revoked.pk}/revoke/")
    answers = [Client().post(it.link, NEWCOMER).status_code for it in (late, revoked, good, good)]
    assert answers == [404, 404, 302, 404]
    assert not User.objects.get(email=NEWCOMER["email"]).is_admin


def test_a_users_own_limit_of_pages_overrides_everybodys_and_stops_a_growing_run(site, owner):
    project = runnable(owner.own_workspace, pages=3)
    site.post("/administration/users/", {"max_pages": 2})
    with pytest.raises(GidError, match="up to 2 pages"):
        start_run(project)
    site.post(f"/administration/users/{owner.pk}/", {"max_pages": 4})
    run = start_run(project)
    admit(run, [page_at(run.pages.first(), f"https://shop.example/more/{it}") for it in range(3)])
    assert (run.page_count, run.is_cut_short) == (4, True)


def test_runs_at_once_are_counted_over_a_users_own_projects_and_teams(owner, outsider):
    Installation.objects.create(max_runs=1)
    team = teams.create_team(owner, "Analysts")
    team.memberships.create(user=outsider, role=Role.OWNER)
    shared = runnable(team)
    failed = shared.runs.create(number=1, state="finished", finished_at=timezone.now(), failed=1)
    start_run(runnable(owner.own_workspace))
    for evasion in lambda: start_run(shared, outsider), lambda: retry_failures(failed):
        with pytest.raises(GidError, match=r"runs at once for owner@example\.org is 1"):
            evasion()
    assert start_run(runnable(outsider.own_workspace)).is_going


def test_full_storage_takes_no_page_until_a_project_is_deleted(site, owner):
    def upload():
        return site.post("/", {"files": SimpleUploadedFile("a.html", f"<p>{secrets.token_hex(1_200_000)}".encode())})

    assert upload().status_code == 302
    Allowance.objects.create(user=owner, max_megabytes=1)
    assert "have filled their 1 MB" in upload().text
    discard(Project.objects.get())
    assert upload().status_code == 302


def test_health_and_the_queues_are_told_as_they_are(work, site, client, project):
    def health():
        answer = client.get("/healthz")
        return answer.status_code, answer.json()["status"]

    start_run(runnable(project.workspace))
    screen = site.get("/administration/workers/")
    assert [it.waiting for it in screen.context["machinery"].queues] == [0, 0, 1]
    assert "no worker" in screen.text
    assert health() == (200, "degraded")
    Worker(["interactive", "scheduled", "runs"], connection=redis()).register_birth()
    show_that_the_clock_goes()
    assert "Everything is working" in site.get("/administration/workers/").text
    assert health() == (200, "ok")


def test_health_is_down_without_redis_and_is_not_sent_to_https(site, client, settings, monkeypatch, tmp_path):
    monkeypatch.setitem(settings.RQ_QUEUES["interactive"], "URL", f"unix://{tmp_path}/none.sock?db=0")
    assert "Redis does not answer" in site.get("/administration/workers/").text
    settings.SECURE_SSL_REDIRECT = True
    assert (client.get("/healthz").status_code, client.get("/").status_code) == (503, 301)


def test_an_export_holds_the_users_projects_and_nobody_elses(site, project, outsider):
    Collector(project, {"city": TEXT, "heat": NUMBER}).run({"https://sky.example/": [("Тверь", "-3,5")]})
    runnable(outsider.own_workspace)
    archive, folder = ZipFile(BytesIO(site.get("/account/export/").getvalue())), f"{project.pk}-weather"
    assert {name.partition("/")[0] for name in archive.namelist()} == {"account.json", folder}
    assert "Тверь,-3.5" in archive.read(f"{folder}/facts.csv").decode()
    assert json.loads(archive.read(f"{folder}/history.jsonl"))["heat"] == -3.5
    spec = load_spec(archive.read(next(name for name in archive.namelist() if "/specs/" in name)))
    assert [it.name for it in spec.fields] == ["city", "heat"]


def test_an_export_holds_the_users_scout_and_feed(site, project, owner, outsider):
    project.sources.create(url="https://news.example/")
    scout_of(outsider).pages.create(key="theirs", role="liked", url="https://theirs.example/")
    interest = (scout := scout_of(owner)).interests.create(keywords=["comet"], proposed=["comet tail"])
    for role, days in ("read", [20_000, 10**10]), ("liked", []), ("forgotten", []):
        scout.pages.create(key=role, role=role, url=f"https://sky.example/{role}", interest=interest, days=days)
    archive = ZipFile(BytesIO(site.get("/account/export/").getvalue()))
    kept = json.loads(archive.read("scout.json"))
    assert [(it["name"], it["queries"]) for it in kept["interests"]] == [("comet", ["comet tail"])]
    assert [(it["url"], it["role"], it["interest"], it["days"]) for it in kept["pages"]] == [
        ("https://sky.example/read", "read", interest.pk, ["2024-10-04"]),
        ("https://sky.example/liked", "liked", interest.pk, []),
    ]
    assert json.loads(archive.read(f"{project.pk}-weather/project.json"))["feed_sources"] == ["https://news.example/"]


def test_a_deleted_account_takes_its_own_projects_and_leaves_the_teams(work, owner, outsider, client_of):
    team, site, script = teams.create_team(outsider, "Analysts"), client_of(outsider), Script(outsider)
    for workspace in team, outsider.own_workspace:
        project = workspace.projects.create(name="Rates", created_by=outsider)
        Collector(project, {"rate": NUMBER}).run({"https://bank.example/": [("90",)]})
    assert "not your password" in site.post("/account/delete/", {"password": "a guess"}).text
    assert "only owner of “Analysts”" in site.post("/account/delete/", {"password": PASSWORD}).text
    assert script.get("/projects").json()["count"] == 2
    team.memberships.create(user=owner, role=Role.OWNER)
    assert site.post("/account/delete/", {"password": PASSWORD}).status_code == 302
    assert (list(User.objects.all()), script.get("/projects").status_code) == ([owner], 401)
    work()
    assert [(it.workspace, it.facts.count()) for it in Project.objects.all()] == [(team, 1)]


def test_an_https_address_passes_djangos_deployment_checks(tmp_path):
    env = {**os.environ, "GID_DATA_DIR": str(tmp_path), "GID_PUBLIC_URL": "https://gid.example.org"}
    command = [GID, "manage", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert "no issues (0 silenced)" in done.stdout, done.stderr


@pytest.mark.parametrize(("is_behind_proxy", "from_elsewhere"), [(True, 302), (False, 429)])
def test_the_sign_in_throttle_believes_only_the_proxy(owner, settings, is_behind_proxy, from_elsewhere):
    def sign_in(password, forwarded):
        credentials = {"username": owner.email, "password": password}
        return Client().post("/account/sign-in/", credentials, headers={"X-Forwarded-For": forwarded}).status_code

    settings.BEHIND_TLS_PROXY = is_behind_proxy
    for number in range(settings.AXES_FAILURE_LIMIT):
        sign_in("a guess", f"198.51.100.{number}, 192.0.2.1")
    assert sign_in(PASSWORD, "198.51.100.99, 192.0.2.1") == 429
    assert sign_in(PASSWORD, "192.0.2.2") == from_elsewhere


def test_a_reset_letter_links_to_the_public_address(owner, client, settings, mailoutbox):
    settings.PUBLIC_URL = "https://gid.example.org"
    client.post("/account/reset/", {"email": owner.email})
    assert "\nhttps://gid.example.org/account/reset/" in mailoutbox[0].body


def test_the_manual_lists_every_setting():
    sources = [path.read_text() for package in ("extraction", "webapp") for path in Path(ROOT, package).rglob("*.py")]
    used, listed = (
        set(re.findall(r"GID_[A-Z_]*[A-Z]\b", it))
        for it in (" ".join(sources), Path(ROOT, "docs/deployment.md").read_text())
    )
    assert used <= listed, "add them to docs/deployment.md"


def test_spent_sessions_links_and_records_of_sign_ins_are_cleared(owner, client_of):
    team, long_ago = teams.create_team(owner, "Team"), timezone.now() - timedelta(days=100)

    def leave_traces():
        client_of(owner)
        teams.invite(team, Role.VIEWER, owner)
        owner.admissions.create()

    leave_traces()
    ends = {Session: "expire_date", AccessLog: "attempt_time", Invitation: "expires_at", Admission: "expires_at"}
    for model, end in ends.items():
        assert model.objects.update(**{end: long_ago}) == 1
    leave_traces()
    chores.forget_spent_access()
    assert [getattr(model.objects.get(), end) > long_ago for model, end in ends.items()] == [True] * 4
