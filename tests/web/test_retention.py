import threading
from datetime import timedelta

from django.db import connection
from django.urls import reverse
from django.utils import timezone

from extraction.pages.page import Asset, Page
from tests.web.fact_base import NUMBER, Collector
from webapp import deleting
from webapp.facts.models import Fact, Observation
from webapp.projects.models import Project
from webapp.snapshots.chores import queue_tidying
from webapp.snapshots.models import Blob, Snapshot
from webapp.snapshots.retention import collect_blobs, tidy_store
from webapp.snapshots.store import content_of, store_pages

OMSK = "https://weather.example/omsk"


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


def test_retention_can_be_turned_off(project, settings):
    settings.SNAPSHOT_DAYS = 0
    stored(project, "old", days=4000)
    tidy_store()
    assert project.snapshots.count() == 1


def test_a_deleted_project_leaves_only_what_another_one_uses(site, project, owner, monkeypatch):
    monkeypatch.setattr(deleting, "AT_ONCE", 2)
    other = Project.objects.create(workspace=owner.own_workspace, name="Other")
    for it in project, other:
        run = Collector(it, {"t": NUMBER}).run({f"{OMSK}{number}": [("1",)] for number in range(5)})
        run.pages.update(snapshot=stored(it, "shared", days=0))
    stored(project, "own", days=0, pinned=True)
    site.post(reverse("project_delete", args=[project.pk]))
    tidy_store()
    assert Fact.objects.count() == Observation.objects.count() == other.facts.count() == 5
    assert sorted(content_of(it.pk) for it in Blob.objects.all()) == [b"p{}", b"shared"]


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
