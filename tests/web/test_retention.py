import threading
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from accounts.models import Workspace
from extraction.pages.page import Asset, Page
from tests.web.fact_base import NUMBER, Collector
from webapp import deleting
from webapp.facts.models import Fact, FactBase, Observation, Outage
from webapp.facts.rebuilding import request_rebuild
from webapp.facts.selection import Selection
from webapp.projects.chores import resume_erasing
from webapp.projects.models import Project
from webapp.queues import redis
from webapp.runs.models import RunPage, Shift
from webapp.runs.starting import start_run
from webapp.schedules.models import Schedule, set_schedule
from webapp.schedules.timing import Timing
from webapp.snapshots.chores import queue_tidying
from webapp.snapshots.models import Blob, Snapshot
from webapp.snapshots.retention import collect_blobs, tidy_store
from webapp.snapshots.store import content_of, store_pages

OMSK, TVER, TULA = (f"https://weather.example/{city}" for city in ("omsk", "tver", "tula"))


def stored(project, markup, *, days, pinned=False):
    page = Page(markup, OMSK, "http", timezone.now() - timedelta(days=days), {"a.css": Asset("text/css", b"p{}")})
    return store_pages(project, [page], pinned=pinned)[0]


def test_old_pages_expire_but_not_facts_marked_pages_or_those_of_the_latest_run(work, project):
    weather = Collector(project, {"t": NUMBER})
    for markup in "superseded", "latest":
        weather.run({OMSK: [(str(len(markup)),)]}).pages.update(snapshot=stored(project, markup, days=40))
    stored(project, "marked", days=400, pinned=True)
    stored(project, "recent", days=29)
    stored(project, "recent", days=31)
    queue_tidying()
    work()
    assert sorted(content_of(it.blob_id) for it in project.snapshots.all()) == [b"latest", b"marked", b"recent"]
    assert sorted(content_of(it.pk) for it in Blob.objects.all()) == [b"latest", b"marked", b"p{}", b"recent"]
    assert weather.rows(view="history") == [(6,), (10,)]


@pytest.mark.parametrize("were_outages_noted", [True, False])  # the first release noted none
def test_old_lists_of_pages_expire_and_history_can_still_be_rebuilt(work, project, site, were_outages_noted):
    weather = Collector(project, {"t": NUMBER})
    first = weather.run({OMSK: [("1",)], TVER: [("2",)], TULA: [("3",)]})
    runs = [weather.run({OMSK: [(t,)], TVER: 500}) for t in "456"] + [weather.run({OMSK: 500}) for _ in range(3)]
    if not were_outages_noted:
        Outage.objects.all().delete()
        FactBase.objects.update(outages_up_to=0)
    history = list(Selection(project, {"view": "history"}).table().rows)

    tidy_store()
    with transaction.atomic():
        request_rebuild(FactBase.locked(project.pk))
    work()

    assert set(RunPage.objects.values_list("run", flat=True)) == {runs[2].pk, runs[-1].pk}
    assert list(Selection(project, {"view": "history"}).table().rows) == history
    assert (weather.rows(), project.facts.get(gone_in=runs[0]).observation.url) == ([(6,), (2,)], TULA)
    assert Outage.objects.count() == 2
    screen = site.get(first.get_absolute_url()).text
    assert ("Pages: 3 of 3" in screen, "no longer kept" in screen) == (True, True)


def test_retention_can_be_turned_off(project, settings):
    settings.SNAPSHOT_DAYS = 0
    stored(project, "old", days=4000)
    tidy_store()
    assert project.snapshots.count() == 1


def test_a_deleted_project_leaves_only_what_another_one_uses(work, site, project, owner, monkeypatch):
    monkeypatch.setattr(deleting, "AT_ONCE", 2)
    other = Project.objects.create(workspace=owner.own_workspace, name="Other")
    for it in project, other:
        run = Collector(it, {"t": NUMBER}).run({f"{OMSK}{number}": [("1",)] for number in range(5)})
        run.pages.update(snapshot=stored(it, "shared", days=0))
    stored(project, "own", days=0, pinned=True)
    site.post(reverse("project_delete", args=[project.pk]))
    work()
    tidy_store()
    assert Fact.objects.count() == Observation.objects.count() == other.facts.count() == 5
    assert sorted(content_of(it.pk) for it in Blob.objects.all()) == [b"p{}", b"shared"]


def test_a_deleted_project_vanishes_and_stops_at_once_and_is_erased_even_if_redis_forgets(work, site, project, owner):
    Collector(project, {"t": NUMBER}).run({OMSK: [("1",)]})
    project.pages.create(url=OMSK, key="omsk", page_class=project.classes.get(), state="listed")
    set_schedule(project, Timing())
    start_run(project)
    link = reverse("data", args=[project.data_links.create(user=owner).token, "csv"])
    assert (site.get(link).status_code, "Weather" in site.get("/").text) == (200, True)

    site.post(reverse("project_delete", args=[project.pk]))

    assert [site.get(it).status_code for it in (link, project.get_absolute_url())] == [404, 404]
    assert project.get_absolute_url() not in site.get("/").text
    assert (Fact.objects.count(), Schedule.objects.count(), Shift.objects.count()) == (1, 0, 0)
    redis().flushall()
    resume_erasing()
    work()
    assert (Project.objects.count(), Observation.objects.count(), Workspace.objects.count()) == (0, 0, 1)


def test_collecting_never_takes_a_blob_from_under_a_writer(transactional_db, project):
    done = threading.Event()

    def collect():
        while not done.wait(0.001):
            collect_blobs()
        connection.close()

    collector = threading.Thread(target=collect)
    collector.start()
    try:
        for _ in range(60):
            snapshot = stored(project, "the same page", days=0)
            assert content_of(snapshot.blob_id) == b"the same page"
            Snapshot.objects.all().delete()
    finally:
        done.set()
        collector.join()
