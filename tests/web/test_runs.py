import shutil
import threading
from collections import Counter
from datetime import timedelta
from hashlib import sha256

import pytest
from django.db import connection, transaction
from django.utils import timezone
from msgspec.structs import replace

from extraction.messages import GidError
from extraction.pages.page import Page
from extraction.specs.format import FORMAT, Item, Paging, Path, Rows, Spec
from tests.serving import HTML, Site
from tests.teaching import CATALOGUE, MONEY, field, rows_of, teach
from webapp.facts.selection import Selection
from webapp.projects.models import Project
from webapp.queues import redis
from webapp.runs import disk, working
from webapp.runs.chores import revive_runs
from webapp.runs.control import cancel_run, pause_run, resume_run, retry_failures
from webapp.runs.leasing import Leases
from webapp.runs.ledger import Ledger
from webapp.runs.models import Link, Run, Shift
from webapp.runs.signals import run_finished
from webapp.runs.starting import start_run
from webapp.runs.stored import read_stored, stored_states
from webapp.samples import shop, site_url
from webapp.snapshots.store import load_page, store_pages

GOOD = Spec(FORMAT, (field("name", "//h1"), field("price", "//b", type=MONEY)))
LIST = Spec(FORMAT, (field("name", "a", in_row=True),), Rows("//li"), Paging("link", "//a[@rel='next']"))
LIST_WITH_ITEMS = replace(LIST, item=Item(Path("a/@href"), Spec(FORMAT, GOOD.fields[1:])))


def good(name, price, script=""):
    return f"<html><body><h1>{name}</h1><p><b>{price} ₽</b></p><script>{script}</script></body></html>"


def listing(names, following=None):
    entries = "".join(f"<li><a href='/{name}'>{name}</a></li>" for name in names)
    return f"<ul>{entries}</ul>" + (f"<a rel=next href='{following}'>Next</a>" if following else "")


class Web(Site):
    """`pages` holds, by path, a markup, a status, or a function that gives one."""

    def __init__(self):
        super().__init__()
        self.fallback, self.pages, self.hits, self.unchanged = self.answer, {}, Counter(), 0

    def urls(self, *paths):
        return [self.url + path for path in paths or self.pages]

    def answer(self, exchange):
        self.hits[exchange.path] += 1
        page = self.pages.get(exchange.path, 404)
        page = page() if callable(page) else page
        status, body = (page, b"") if isinstance(page, int) else (200, page.encode())
        tag = f'"{sha256(body).hexdigest()}"'
        if exchange.headers["If-None-Match"] == tag:
            self.unchanged += 1
            status, body = 304, b""
        exchange.reply(body, status, "text/plain" if exchange.path == "/robots.txt" else HTML, ETag=tag)


@pytest.fixture
def web(monkeypatch):
    with Web() as server:
        monkeypatch.setenv("GID_FETCH_ALLOWED_HOSTS", server.host)
        yield server


@pytest.fixture
def finish(work):
    def finished(run):
        work()
        run.refresh_from_db()
        states = Counter(run.pages.values_list("state", flat=True))
        assert states == +Counter({state: getattr(run, state) for state in run.pages.model.State.values})
        assert run.row_count == run.observations.count()
        return run

    return finished


@pytest.fixture
def uploads(work, project):
    """Three pages that need neither the network nor a browser."""
    page_class = teach(project, GOOD)
    for price, snapshot in enumerate(store_pages(project, [Page(good("A", it)) for it in range(3)], pinned=True)):
        project.pages.create(page_class=page_class, key=str(price), snapshot=snapshot, state="ready")
    return page_class


@pytest.fixture
def announced():
    heard = []

    def broken(**_):
        raise RuntimeError("a receiver's own fault")

    def hear(run, **_):
        heard.append((run.pk, run.state))

    run_finished.connect(broken)
    run_finished.connect(hear)
    yield heard
    run_finished.disconnect(broken)
    run_finished.disconnect(hear)


def from_another_thread(act):
    """As the answer to a page, so that it happens in the middle of a run."""

    def answer():
        act()
        connection.close()
        return 404

    return answer


def test_a_run_needs_a_spec_and_pages_within_the_limit_and_never_overlaps_another(work, project, settings):
    with pytest.raises(GidError, match="no spec"):
        start_run(project)
    page_class = teach(project, GOOD)
    with pytest.raises(GidError, match="no pages"):
        start_run(project)
    teach(project, GOOD, ["http://a.example/1", "http://a.example/2"], page_class)
    with pytest.raises(GidError, match="No pages are stored"):
        start_run(project, on_stored_pages=True)
    settings.RUN_MAX_PAGES = 1
    with pytest.raises(GidError, match="up to 1 pages"):
        start_run(project)
    settings.RUN_MAX_PAGES = 2
    assert start_run(project, scheduled_for=timezone.now()).shifts.get().queue == "scheduled"
    with pytest.raises(GidError, match="already going"):
        start_run(project)
    assert project.runs.count() == 1


def test_every_page_ends_in_a_state_with_its_reason_and_failures_can_be_retried(finish, project, web, announced):
    web.pages = {"/a": good("A", 10), "/other": "<p>Else</p>", "/shut": 401, "/secret": good("S", 1), "/late": 404}
    teach(project, GOOD, web.urls())
    web.pages["/robots.txt"] = "User-agent: *\nDisallow: /secret"

    run = finish(start_run(project))

    pages = list(run.pages.all())
    assert [page.state for page in pages] == ["extracted", "empty", "blocked", "disallowed", "failed"]
    assert all(page.reason for page in pages[1:])
    assert (pages[0].via, "under 200 pages" in str(pages[0].why)) == ("browser", True)
    assert (run.state, run.is_complete, rows_of(run)) == ("finished", False, [("A", 10)])
    trace = run.observations.get().traces[project.parameters.get(name="price").pk]
    assert load_page(project.snapshots.get(pk=trace.snapshot_id)).nodes[trace.nodes[0]].text == "10 ₽"

    web.pages["/late"] = good("L", 20)
    retry_failures(run)
    assert rows_of(finish(run)) == [("A", 10), ("L", 20)]
    assert web.hits["/a"] == 1
    assert announced == [(run.pk, "finished")] * 2


def test_an_uploaded_pages_source_is_where_it_was_saved_from_or_else_its_file(finish, upload):
    saved = good("B", 2).replace("<body>", "<link rel=canonical href='https://shop.example/b'><body>")
    project, page_class = upload(good("A", 1), saved)
    project.pages.update(page_class=teach(project, GOOD, page_class=page_class))
    finish(start_run(project))
    assert sorted(row[-2] for row in Selection(project, {}).table().rows) == ["0.html", "https://shop.example/b"]


def test_a_run_keeps_the_spec_that_it_began_with(finish, project, uploads):
    run = start_run(project)
    teach(project, Spec(FORMAT, GOOD.fields[:1]), page_class=uploads)
    assert rows_of(finish(run)) == [("A", 0), ("A", 1), ("A", 2)]


def test_a_corrected_spec_runs_on_the_stored_pages_without_fetching(finish, project, web):
    web.pages = {"/list": listing("a", "/list2"), "/list2": listing("b"), "/a": good("A", 1), "/b": good("B", 2)}
    page_class = teach(project, LIST_WITH_ITEMS, web.urls("/list"))
    finish(start_run(project))
    web.hits.clear()
    stored = project.snapshots.count()
    item = Item(Path("a/@href"), GOOD)
    teach(project, replace(LIST, item=item), web.urls("/new"), page_class)

    run = finish(start_run(project, on_stored_pages=True))

    assert (rows_of(run), run.not_reached) == ([("A", 1), ("B", 2)], 1)
    assert (web.hits, project.snapshots.count()) == ({}, stored)


def test_paging_says_why_it_stopped(finish, project, web):
    web.pages = {
        "/last": listing("a", "/last2"),
        "/last2": listing("b"),
        "/same": listing("c", "/same2"),
        "/same2": listing("c", "/same3"),
        "/ring": listing("d", "/ring2"),
        "/ring2": listing("e", "/ring"),
        "/into": listing("f", "/last"),
        **{f"/long{n}": listing([f"n{n}"], f"/long{n + 1}") for n in range(9)},
    }
    spec = replace(LIST, paging=replace(LIST.paging, max_pages=3))
    teach(project, spec, web.urls("/last", "/same", "/ring", "/into", "/long0"))

    run = finish(start_run(project))

    assert {page.url.rpartition("/")[2]: page.stop for page in run.pages.exclude(stop="")} == {
        "last2": "last_page",
        "same2": "no_new_rows",
        "ring2": "repeated_url",
        "into": "repeated_url",
        "long2": "cap",
    }
    assert [name for (name,) in rows_of(run)] == [*"abcdef", "n0", "n1", "n2"]


def test_an_item_in_two_lists_is_fetched_once_and_a_failed_one_keeps_its_row(finish, project, web):
    web.pages = {"/one": listing(["a", "gone"]), "/two": 404, "/a": good("A", 1), "/b": good("B", 2)}
    teach(project, LIST_WITH_ITEMS, web.urls("/one", "/two"))
    run = finish(start_run(project))
    assert rows_of(run) == [("a", 1), ("gone",)]

    web.pages |= {"/two": listing("ab") + "<ul><li><a href='/a'>a on sale</a></li></ul>", "/gone": good("G", 3)}
    retry_failures(run)

    assert rows_of(finish(run)) == [("a on sale", 1), ("a", 1), ("b", 2), ("gone", 3)]
    assert (web.hits["/a"], run.is_complete, Link.objects.count()) == (1, True, 0)


def test_an_item_is_gone_once_every_list_that_could_have_led_to_it_has_been_read(finish, project, web):
    web.pages = {"/dead": 404, "/one": listing("ab"), "/two": listing("c")} | {f"/{it}": good(it, 1) for it in "abc"}
    teach(project, LIST_WITH_ITEMS, web.urls("/dead", "/one", "/two"))
    finish(start_run(project))
    web.pages |= {"/one": listing("a"), "/two": 404}
    run = finish(start_run(project))
    assert project.facts.filter(ended=None).count() == 3

    web.pages["/two"] = listing("c")
    retry_failures(run)
    assert project.facts.get(gone_in=finish(run)).observation.url.endswith("/b")


def test_an_item_may_be_a_paged_list_with_items_of_its_own(finish, project, web):
    web.pages = {"/top": listing("x"), "/x": listing("a", "/x2"), "/x2": listing("b"), "/a": good("A", 1)}
    groups = Spec(FORMAT, (field("group", "a", in_row=True),), LIST.rows, item=Item(Path("a/@href"), LIST_WITH_ITEMS))
    teach(project, groups, web.urls("/top"))
    assert rows_of(finish(start_run(project))) == [("x", "a", 1), ("x", "b")]


def test_past_the_limit_of_pages_a_list_keeps_its_rows_and_the_run_says_so(finish, project, web, settings, site):
    settings.RUN_MAX_PAGES = 2
    web.pages = {"/list": listing("ab"), "/a": good("A", 1), "/b": good("B", 2)}
    teach(project, LIST_WITH_ITEMS, web.urls("/list"))
    run = finish(start_run(project))
    assert (rows_of(run), run.is_complete) == ([("a", 1), ("b",)], False)
    assert "reached its limit of pages" in site.get(run.get_absolute_url()).text


def test_the_sample_catalogue_gives_each_good_once(finish, project, samples):
    teach(project, CATALOGUE, [f"{site_url('shop', samples)}catalog/{slug}/" for slug in ("chayniki", "sale")])
    goods = {*(it.id for it in shop.goods_in("chayniki")), *(it.id for it in shop.goods_in("sale"))}
    wanted = [(it.name, it.price, *[f"{it.id:06}"][: it.id != shop.MISSING_ID]) for it in map(shop.good, goods)]
    assert sorted(rows_of(finish(start_run(project)))) == sorted(wanted)


def test_a_large_run_skips_the_browser_over_several_jobs_and_a_repeat_asks_what_changed(
    finish, project, web, monkeypatch
):
    monkeypatch.setattr("extraction.running.extractor.is_due_for_check", lambda _: False)
    web.pages = {f"/{n}": good(n, n) for n in range(200)}
    teach(project, GOOD, web.urls())
    wanted = sorted((str(n), n) for n in range(200))
    run = start_run(project)
    web.pages["/100"] = from_another_thread(lambda: (web.pages.update({"/100": good(100, 100)}), pause_run(run)))
    assert (finish(run).state, run.pending > 0) == ("paused", True)
    resume_run(run)
    assert (sorted(rows_of(finish(run))), run.pages.filter(via="browser").count()) == (wanted, 3)

    web.pages["/150"], wanted[wanted.index(("150", 150))] = good(150, 7), ("150", 7)
    assert sorted(rows_of(finish(start_run(project)))) == wanted
    assert web.unchanged == 196


def test_what_was_taken_on_trust_is_done_again_when_the_browser_disagrees(finish, project, web, monkeypatch):
    monkeypatch.setattr("extraction.running.extractor.is_due_for_check", lambda _: False)
    monkeypatch.setattr("extraction.running.extractor.SMALL_RUN", 1)
    script = "if (location.pathname.slice(1) > 9) document.querySelector('b').textContent = '5 ₽'"
    web.pages = {f"/{n}": good(n, 1, script) for n in range(20)}
    teach(project, GOOD, web.urls())
    run = finish(start_run(project))
    assert sorted(rows_of(run)) == sorted((str(n), 5 if n > 9 else 1) for n in range(20))
    assert (web.hits["/12"], run.pages.filter(via="http").count()) == (2, 0)


def test_cancelling_keeps_the_rows_of_a_list_whose_items_were_not_reached(finish, project, web, announced):
    teach(project, LIST_WITH_ITEMS, web.urls("/list"))
    run = start_run(project)
    web.pages = {"/list": listing("a"), "/a": from_another_thread(lambda: cancel_run(run))}
    assert (finish(run).state, run.not_reached, rows_of(run)) == ("cancelled", 1, [("a",)])
    assert announced == [(run.pk, "cancelled")]


def test_writing_a_batch_twice_changes_nothing(finish, project, uploads):
    run = start_run(project)
    outcomes = [read_stored(page, GOOD, stored_states(page)) for page in run.pages.all()]
    for _ in range(2):
        with transaction.atomic():
            Ledger(run).write(run, outcomes)
            run.save()
    assert (len(rows_of(finish(run))), run.extracted, run.state) == (3, 3, "finished")


def test_the_chore_revives_a_job_that_redis_lost_or_whose_worker_died_but_not_one_that_waits(finish, project, uploads):
    run, long_ago = start_run(project), timezone.now() - timedelta(minutes=1)
    waiting = run.shifts.get()
    Shift.objects.update(seen_at=long_ago)
    revive_runs()
    assert run.shifts.get() == waiting

    redis().flushall()
    Shift.objects.update(seen_at=long_ago)
    revive_runs()
    assert run.shifts.get() != waiting

    Shift.objects.update(seen_at=long_ago, begun=True)
    run.pages.update(shift_id=run.shifts.get().pk)
    run.pages.filter(key="0").update(crashes=4)
    revive_runs()
    assert rows_of(finish(run)) == [("A", 1), ("A", 2)]
    assert "stopped several times" in str(run.pages.get(state="failed").reason)


def test_a_long_run_gives_way_to_one_that_waits(work, project, uploads, web, monkeypatch):
    monkeypatch.setattr(working, "SHORTEST_SHIFT_SECONDS", 0.01)
    monkeypatch.setattr(working, "PATIENCE", timedelta(0))
    bulk = Project.objects.create(workspace=project.workspace, name="Bulk")
    teach(bulk, GOOD, web.urls(*(f"/{n}" for n in range(100))))
    long, short = start_run(bulk), start_run(project)
    work()
    assert list(Run.objects.filter(state="finished").order_by("finished_at")) == [short, long]


def test_shifts_share_a_run_by_sites_and_never_hold_the_same_page(work, project):
    teach(project, GOOD, [f"http://site{site}.example/{n}" for site in range(20) for n in range(6)])
    run = start_run(project)
    first, second, third = (Leases(run.shifts.create(begun=True), least=4) for _ in range(3))
    taken = [leases.take([], []) for leases in (first, second, third)]
    sites = [{page.site for page in pages} for pages in taken]
    assert ([len(it) for it in sites], sites[0] & sites[1]) == ([16, 4, 16], set())
    assert (first.has_sites_to_spare, second.has_sites_to_spare) == (True, False)
    assert len({page.pk for pages in taken for page in pages}) == sum(map(len, taken)) == 80 + 32


def test_a_site_that_stalls_holds_up_no_other(finish, project, web, monkeypatch):
    with Web() as other:
        monkeypatch.setenv("GID_FETCH_ALLOWED_HOSTS", f"127.0.0.1:{web.server_port},127.0.0.1:{other.server_port}")
        reached, waits = threading.Event(), []
        web.pages = {f"/{n}": lambda: waits.append(reached.wait(20)) or 404 for n in range(10)}
        other.pages = {**{f"/{n}": 404 for n in range(30)}, "/last": lambda: reached.set() or 404}
        teach(project, GOOD, web.urls() + other.urls())
        assert (finish(start_run(project)).failed, waits) == (41, [True] * 10)


def test_a_nearly_full_disk_pauses_the_run_with_a_message(finish, project, uploads, monkeypatch, settings):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL's disk may be another machine's")
    with monkeypatch.context() as patch:
        patch.setattr(disk, "SPARE_BYTES", shutil.disk_usage(settings.DATA_DIR).total)
        run = finish(start_run(project))
    assert (run.state, "disk is full" in str(run.problem)) == ("paused", True)
    resume_run(run)
    assert (finish(run).row_count, run.is_complete, run.problem) == (3, True, None)


def test_a_database_that_cannot_grow_pauses_the_run_and_loses_nothing(finish, project, uploads):
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite can be told to be full")
    [snapshot] = store_pages(project, [Page(good("word " * 200_000, 9))])
    project.pages.create(page_class=uploads, key="large", snapshot=snapshot, state="ready")
    run = start_run(project)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute(f"PRAGMA max_page_count = {cursor.execute('PRAGMA page_count').fetchone()[0] + 10}")
        assert (finish(run).state, "disk is full" in str(run.problem)) == ("paused", True)
        assert cursor.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    connection.close()
    resume_run(run)
    assert (finish(run).row_count, run.is_complete) == (4, True)


def test_the_screens_start_follow_and_control_a_run(finish, project, uploads, site, outsider, client_of):
    base = f"/projects/{project.pk}/runs/"
    assert "No runs yet" in site.get(base).text
    address = site.post(f"{base}start/", {"then": "run"}).url
    assert "already going" in site.post(f"{base}start/", follow=True).text
    progress = site.get(f"{base}progress/")
    assert ("Pages: 0 of 3" in progress.text, progress["HX-Trigger"]) == (True, "run-progress")
    site.post(f"{address}control/", {"action": "pause"})
    run = finish(project.runs.get())
    assert (run.state, run.row_count) == ("paused", 0)
    site.post(f"{address}control/", {"action": "cancel"})
    finish(run)
    assert site.get(address, {"state": "failures"}).text.count("cancelled before this page") == 3
    site.post(f"{address}control/", {"action": "retry"})
    assert finish(run).row_count == 3
    assert 'id="run-progress"' not in site.get(f"{base}progress/").text
    assert "No page is in this state" in site.get(address, {"state": "failed"}).text
    assert site.post(f"{address}control/", {"action": "delete"}).status_code == 404
    stranger = client_of(outsider)
    assert {stranger.get(address).status_code, stranger.post(f"{base}start/").status_code} == {404}


def test_deleting_a_project_takes_its_runs_along(finish, project, uploads):
    finish(start_run(project))
    run = start_run(project)
    project.delete()
    assert not Run.objects.exists()
    with pytest.raises(Run.DoesNotExist):
        finish(run)
