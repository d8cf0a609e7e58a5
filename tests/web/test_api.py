import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts import teams
from accounts.models import Role, Token
from tests.web.calling import Script
from tests.web.fact_base import NUMBER, TEXT, Collector
from webapp.projects.models import Project

SPEC = {
    "format": 1,
    "fields": [
        {"name": "name", "paths": [{"xpath": "//h1"}]},
        {"name": "price", "paths": [{"xpath": "//b"}], "type": {"kind": "decimal"}},
    ],
}
RATES = "https://bank.example/rates"


@pytest.fixture
def api(owner, project):
    return Script(owner, f"/projects/{project.pk}")


@pytest.fixture
def rates(project):
    collector = Collector(project, {"code": TEXT, "rate: mid": NUMBER}, in_row=("code", "rate: mid"))
    first = collector.run({RATES: [("USD", "90,5"), ("EUR", "99,1"), ("CNY", "12,4")]})
    collector.run({RATES: [("USD", "91,12345678901234567890"), ("EUR", "99,1"), ("CNY", "")]})
    return first


def goods(*prices):
    markup = "<html><body><h1>Kettle {0}</h1><p>Price: <b>{0}</b></p></body></html>"
    return {"files": [SimpleUploadedFile(f"{it}.html", markup.format(it).encode()) for it in prices]}


def codes(api, **query):
    return [it["code"] for it in api.items("/facts", "values", **query)]


def test_a_token_is_shown_once_stored_hashed_and_revoked_at_once(site, client):
    secret = re.search(r"gid_[\w-]+", site.post("/account/tokens/", {"name": "Nightly"}).text)[0]
    token, headers = Token.objects.get(), {"Authorization": f"Bearer {secret}"}
    assert secret[4:] not in str(vars(token)) + site.get("/account/").text
    assert client.get("/api/projects", headers=headers).status_code == 200
    assert "used on" in site.get("/account/").text
    site.post(f"/account/tokens/{token.pk}/revoke/")
    assert client.get("/api/projects", headers=headers).status_code == 401


def test_a_session_is_no_key_to_the_api_and_a_token_none_to_the_site(site, api):
    assert site.get("/api/projects").status_code == 401
    assert api.client.get("/account/tokens/").status_code == 302


def test_a_token_ends_with_its_users_membership_and_account(owner, outsider):
    team = teams.create_team(owner, "Analysts")
    member = team.memberships.create(user=outsider, role=Role.EDITOR)
    api = Script(outsider, f"/projects/{team.projects.create(name='Rates').pk}")
    assert api.get().status_code == 200
    teams.remove_member(member)
    assert api.get().status_code == 404
    outsider.is_active = False
    outsider.save()
    assert api.get().status_code == 401


def test_a_script_collects_facts_from_saved_pages(api, work):
    assert api.client.post(f"{api.base}/pages/files", goods(10, 20, 30)).status_code == 202
    assert api.get().json()["busy"]
    work()
    assert not api.get().json()["busy"]
    dropped = api.items("/pages", "id")[1]
    assert api.send("patch", f"/pages/{dropped}", {"kept": False}).json()["kept"] is False
    assert api.items("/pages", "id", kept=False) == [dropped]
    spec = api.send("post", "/specs", SPEC).json()
    assert (api.items("/classes", "spec_id"), api.items("/classes", "kept_pages")) == ([spec["id"]], [2])
    run = api.send("post", "/runs").json()
    assert api.send("post", "/runs").status_code == 409
    assert api.send("post", f"/runs/{run['id']}/control", {"action": "pause"}).json()["state"] == "paused"
    api.send("post", f"/runs/{run['id']}/control", {"action": "resume"})
    work()
    run = api.get(f"/runs/{run['id']}").json()
    assert (run["state"], run["health"], run["rows"], run["pages"]["extracted"]) == ("finished", "ok", 2, 2)
    assert api.items(f"/runs/{run['id']}/pages", "rows", state="extracted") == [1, 1]
    assert api.items("/facts", "values", sort="-price") == [{"name": f"Kettle {it}", "price": it} for it in (30, 10)]


def test_a_spec_is_downloaded_and_rolled_back_but_not_over_a_newer_one(api, work):
    api.client.post(f"{api.base}/pages/files", goods(10))
    first, second = (api.send("post", "/specs", {**SPEC, "fields": SPEC["fields"][:n]}).json()["id"] for n in (2, 1))
    assert api.send("post", f"/specs/{first}/restore", {"current_id": first}).status_code == 409
    third = api.send("post", f"/specs/{first}/restore", {"current_id": second}).json()["id"]
    assert api.items("/specs", "id", current=True) == [third]
    assert [it["name"] for it in api.get(f"/specs/{third}").json()["fields"]] == ["name", "price"]
    hostile = {"format": 1, "fields": [{"name": "a", "paths": [{"xpath": "doc('file:///nowhere')"}]}]}
    assert "not a part of plain XPath" in api.send("post", "/specs", hostile).json()["detail"]


def test_a_project_is_made_from_addresses_and_the_team_sees_who_did_what(owner):
    api, team = Script(owner, "/projects"), teams.create_team(owner, "Analysts")
    made = api.send("post", body={"urls": ["https://shop.example/{1..3}"], "workspace_id": team.pk}).json()
    assert (made["name"], made["busy"]) == ("shop.example", True)
    assert api.items(f"/{made['id']}/pages", "url", limit=1, offset=2) == ["https://shop.example/3"]
    assert api.send("patch", f"/{made['id']}", {"name": "Чайники (опт)"}).json()["name"] == "Чайники (опт)"
    assert api.items("", "id", name="чайники (") == api.items("", "id", workspace_id=team.pk) == [made["id"]]
    assert api.send("delete", f"/{made['id']}").status_code == 204
    assert api.items("", "id") == []
    said = [str(it.sentence) for it in team.events.order_by("id")]
    assert said == ["Created the project", "Changed the project's settings", "Deleted the project"]


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ({}, 400, "Type a query"),
        ({"urls": ["file:///nowhere"]}, 422, "urls.0"),
        ({"url": "https://shop.example/"}, 422, "url: Extra inputs"),
        ({"name": "x" * 201}, 400, "at most 200 characters"),
        ({"name": "a\0b"}, 400, "Null characters"),
        ({"name": "\ud800"}, 400, "Cannot parse"),
    ],
)
def test_a_bad_project_is_refused_with_the_reason(owner, body, status, reason):
    answer = Script(owner).send("post", "/projects", body)
    assert (answer.status_code, Project.objects.count()) == (status, 0)
    assert reason in answer.json()["detail"]


def test_parameters_pass_the_screens_own_checks(api):
    price = api.send("post", "/parameters", {"name": " price ", "kind": "money", "unit": "руб."}).json()
    assert (price["name"], price["unit"]) == ("price", "₽")
    other = f"/parameters/{api.send('post', '/parameters', {'name': 'weight'}).json()['id']}"
    assert "Another parameter has this name" in api.send("patch", other, {"name": "Price"}).json()["detail"]
    assert api.send("patch", other, {"kind": "quantity"}).json()["accepted"] is True
    assert api.send("post", "/parameters", {"name": "size", "unit": "m" * 31}).status_code == 400
    api.send("delete", other)
    assert api.items("/parameters", "name") == ["price"]


def test_a_schedule_is_set_read_and_switched_off(api):
    wanted = {"repeat": "weekdays", "at": "18:30", "zone": "Europe/Moscow", "finds_pages": True}
    api.send("put", "/schedule", wanted)
    shown = api.get("/schedule").json()
    assert wanted.items() <= shown.items()
    assert shown["next_at"].endswith("T15:30:00Z")
    assert "five parts" in api.send("put", "/schedule", {"repeat": "cron", "cron": "often"}).json()["detail"]
    assert api.send("put", "/schedule", {"repeat": "off"}).json()["next_at"] is None


def test_facts_are_filtered_sorted_paged_and_exact(api, rates):
    assert codes(api, sort="-rate: mid") == ["EUR", "USD", "CNY"]
    assert codes(api, where=["rate: mid:>90", "code:us"]) == ["USD"]
    assert codes(api, where="rate: mid:=") == ["CNY"]
    assert codes(api, sort="code", limit=1, offset=1) == ["EUR"]
    assert api.get("/facts", limit=1).json()["count"] == 3
    assert '"rate: mid":91.12345678901234567890' in api.get("/facts").text


def test_earlier_facts_are_read_by_run_by_time_and_as_history(api, rates):
    for asked in {"run_id": rates.pk}, {"at": "2026-03-02T09:30:00Z"}:
        assert [it["rate: mid"] for it in api.items("/facts", "values", sort="code", **asked)] == [12.4, 99.1, 90.5]
    assert codes(api, view="history", where="code:USD") == ["USD", "USD"]


@pytest.mark.parametrize(
    "asked",
    [
        {"where": "price:5"},
        {"where": "code"},
        {"where": "rate: mid:cheap"},
        {"where": ["code:a", "code:b"]},
        {"sort": "x"},
    ],
)
def test_a_filter_that_cannot_be_read_is_refused_and_not_ignored(api, rates, asked):
    assert api.get("/facts", **asked).status_code == api.get("/export", **asked).status_code == 400


def test_an_export_holds_the_chosen_facts_and_says_what_it_changed(api, rates):
    assert [it["code"] for it in json.loads(api.get("/export", format="json", where="code:EUR").getvalue())] == ["EUR"]
    assert json.loads(api.get("/export", format="dbf")["Gid-Notes"])


def test_messages_are_in_the_accounts_language(api, owner):
    owner.language = "ru"
    owner.save()
    assert "недоступен" in api.get("/runs/1").json()["detail"]
