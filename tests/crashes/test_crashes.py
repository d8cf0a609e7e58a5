"""Real processes are killed in the middle of a run. Only those of the test's own installation are ever touched."""

import contextlib
import signal
import sqlite3

import psutil
import psycopg
import pytest

from tests.postgres import cluster
from tests.processes import installation, until
from webapp.samples import shop, site_url

IDS = range(10001, 12001)
START = """
from accounts.models import User
from tests.teaching import PRODUCT, teach
from webapp.runs.starting import start_run
project = User.objects.create_user("a@example.org", "a long password").own_workspace.projects.create(name="Lamps")
urls = [f"{shop}product/{{id}}/" for id in {ids}]
for some in (urls[:700], urls[700:]):  # each class is proved in the browser, so Chromium is sure to come back
    teach(project, PRODUCT, some)
start_run(project)
"""
RESULT = """
from tests.teaching import rows_of
from webapp.runs.models import Run
run = Run.objects.get()
print(json.dumps([run.state, run.extracted, run.row_count, run.project.facts.count(), rows_of(run)], default=int))
"""


@pytest.fixture(params=["sqlite", "postgresql"])
def live(request):
    """An installation, and a function that gives the first value that a query finds in its database."""
    with contextlib.ExitStack() as stack:
        settings = {"GID_DATABASE_URL": stack.enter_context(cluster())} if request.param == "postgresql" else {}
        # A pace that leaves time for every blow to land while pages are still being read.
        site = stack.enter_context(installation(GID_FETCH_DELAY="0.005", **settings))
        if settings:
            database = psycopg.connect(settings["GID_DATABASE_URL"], autocommit=True)
        else:
            database = sqlite3.connect(f"{site.folder}/gid.sqlite3")
        stack.callback(database.close)
        yield site, lambda query: database.execute(query).fetchall()[0][0]


def named(site, word):
    found = []
    for process in site.processes():
        with contextlib.suppress(psutil.Error):
            if word in process.name():
                found.append(process)
    return found


def kill(*processes):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def test_a_run_outlives_its_worker_chromium_redis_and_the_whole_site(live):
    site, ask = live

    def goes_on():
        before = ask("SELECT extracted FROM runs_run")
        until(lambda: ask("SELECT extracted FROM runs_run") >= before + 100)
        assert ask("SELECT pending FROM runs_run") > 0

    site.python(START.format(shop=site_url("shop", site.samples_port), ids=IDS))
    goes_on()
    [browser, *_] = until(lambda: named(site, "chrom"))
    kill(next(it for it in browser.parents() if it.ppid() == site.process.pid))
    until(lambda: browser not in site.processes())
    goes_on()

    kill(*until(lambda: named(site, "chrom")))
    goes_on()

    kill(*until(lambda: named(site, "redis") or named(site, "valkey")))
    goes_on()

    kill(*site.processes())
    site.stop(signal.SIGKILL)
    until(lambda: not site.processes())
    assert ask("SELECT pending FROM runs_run") > 0
    site.start()
    until(lambda: ask("SELECT announced FROM runs_run"))

    *counts, rows = site.python(RESULT)
    assert counts == ["finished", 2000, 2000, 2000]
    assert sorted(rows) == sorted([it.name, it.price] for it in map(shop.good, IDS))
