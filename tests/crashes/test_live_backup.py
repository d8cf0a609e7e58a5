"""A backup of a running site, restored under that site and under another, on PostgreSQL with a key of its own."""

import requests

from tests import postgres
from tests.processes import installation, until

NEW_ACCOUNT = """
from accounts.models import User
from accounts.tokens import issue_token
print(json.dumps(issue_token(User.objects.create_user("a@example.org", "a long password"), "Test", can_write=True)))
"""
SPEC = {"format": 1, "fields": [{"name": "name", "paths": [{"xpath": "//h1"}]}]}


def test_running_sites_take_a_backup_and_go_on_working_with_no_restart(tmp_path):
    def api(site, address, method="GET", **sent):
        answer = requests.request(method, f"{site.url}/api/projects{address}", headers=headers, **sent)
        answer.raise_for_status()
        return answer.content and answer.json()

    def restore_and_run(site):
        done = site.run("restore", backup)
        assert done.returncode == 0, done.stderr
        assert [it["name"] for it in api(site, "")["items"]] == ["Kettles"]
        api(site, "/1/runs", "POST")
        until(lambda: api(site, "/1/runs/1")["state"] == "finished")
        assert api(site, "/1/facts")["items"][0]["values"] == {"name": "Чайник"}
        until(lambda: requests.get(f"{site.url}/healthz").json()["status"] == "ok")

    backup = tmp_path / "gid.zip"
    with installation() as first:
        headers = {"Authorization": f"Bearer {first.python(NEW_ACCOUNT)}"}
        api(first, "", "POST", json={"name": "Kettles"})
        api(first, "/1/pages/files", "POST", files={"files": ("a.html", "<h1>Чайник</h1>")})
        api(first, "/1/specs", "POST", json=SPEC)
        assert first.run("backup", backup).returncode == 0
        api(first, "/1", "DELETE")
        restore_and_run(first)
    with postgres.cluster() as url, installation(GID_DATABASE_URL=url) as second:
        restore_and_run(second)
