import csv
import io
import threading

import pytest
from django.urls import reverse

from accounts import teams
from accounts.models import Role
from extraction.messages import Message
from extraction.pages.page import Page
from tests.serving import Site
from webapp.marking.jobs import sample_items
from webapp.pages import jobs
from webapp.pages.classing import admit, merge, move
from webapp.pages.fetching import fetcher_for
from webapp.pages.growing import add_named_pages
from webapp.pages.indexes import prefer_items
from webapp.pages.models import ProjectPage
from webapp.projects.models import Project
from webapp.queues import redis
from webapp.samples import site_url
from webapp.snapshots.store import load_page
from webapp.tasks import chores
from webapp.tasks.jobs import start_task
from webapp.tasks.models import Task


@pytest.fixture
def demo(settings, samples):
    settings.SAMPLES_PORT = samples
    return samples


@pytest.fixture
def ask(work, site):
    def screen_after(text, **more):
        site.post("/", {"text": text, **more})
        work()
        project = Project.objects.first()
        return project, site.get(reverse("pages", args=[project.pk])).text

    return screen_after


@pytest.fixture
def released():
    return threading.Event()


@pytest.fixture
def odd_site(monkeypatch, released):
    def route(exchange):
        if exchange.path == "/hang":
            released.wait(60)
        signed_in = "session=secret" in exchange.headers.get("Cookie", "")
        status, mime, body = {
            "/good": (200, "text/html", b"<title>Good - Shop</title><p>Weight: 5 kg"),
            "/paper": (200, "application/pdf", b"%PDF-1.7"),
            "/blank": (200, "text/html", b""),
            "/private": (200 if signed_in else 401, "text/html", b"<title>Private</title><p>Price: $5"),
        }.get(exchange.path, (404, "text/html", b"gone"))
        exchange.reply(body, status, mime)

    with Site() as server:
        server.fallback = route
        monkeypatch.setenv("GID_FETCH_ALLOWED_HOSTS", server.host)
        yield server.url


def test_each_bad_page_has_its_reason_and_the_others_go_on(ask, odd_site):
    project, screen = ask(" ".join(f"{odd_site}/{name}" for name in ("gone", "paper", "blank", "good")))
    assert "does not exist (HTTP 404)" in screen
    assert "PDF" in screen
    assert "The page is empty" in screen
    assert project.pages.get(state="ready").title == "Good - Shop"
    assert project.name == "Good"


@pytest.mark.parametrize(("path", "screen"), [("good", "annotator"), ("gone", "pages")])
def test_one_pasted_address_leads_to_its_marks_or_to_its_problem(work, site, odd_site, path, screen):
    waiting = site.post("/", {"text": f"{odd_site}/{path}"}).url
    assert "The page is on its way" in site.get(waiting).text
    work()
    assert site.get(waiting, follow=True).resolver_match.url_name == screen


@pytest.mark.parametrize("title", ["Курсы валют на 04.01.2027 — Вестник", "Курсы валют, 2027-01-04", "Курсы валют"])
def test_a_project_is_named_without_the_site_and_the_day(title):
    assert jobs.project_name(title) == "Курсы валют"


def test_a_page_behind_a_sign_in_opens_with_sealed_cookies(ask, odd_site, site, work):
    project, screen = ask(f"{odd_site}/private")
    assert "asks to sign in" in screen
    site.post(f"/projects/{project.pk}/settings/", {"origin": odd_site, "cookies": "Cookie: a=1; session=secret"})
    site.post(f"/projects/{project.pk}/pages/retry/")
    work()
    assert project.pages.get().title == "Private"
    assert "secret" not in project.sites.get().sealed_credentials
    assert "session=secret" not in site.get(f"/projects/{project.pk}/settings/").text


def test_stored_cookies_do_not_follow_an_edited_host(work, site, project):
    site.post(f"/projects/{project.pk}/settings/", {"origin": "a.test", "cookies": "session=secret"})
    project.sites.update(origin="https://b.test")
    assert not any(fetcher_for(project).settings.secret_headers().values())


def test_nothing_found_and_a_failed_search_read_differently(demo, ask, odd_site, owner, monkeypatch, settings):
    monkeypatch.setenv("GID_FETCH_ALLOWED_HOSTS", f"search.localhost:{demo},{odd_site.removeprefix('http://')}")
    assert "Nothing was found" in ask("квазичастица", engines="samples")[1]
    settings.SAMPLES_PORT = 0
    broken = owner.engines.create(name="Mine", address=odd_site)
    screen = ask("квазичастица", engines=f"own-{broken.pk}")[1]
    assert "The search failed" in screen
    assert "Nothing was found" not in screen


def test_a_team_stops_asking_the_search_page_of_one_who_has_left(ask, work, owner, outsider):
    team = teams.create_team(outsider, "Analysts")
    member = team.memberships.create(user=owner, role=Role.EDITOR)
    with Site() as server, pytest.MonkeyPatch.context() as patch:
        asked = []
        server.fallback = lambda exchange: (asked.append(exchange.path), exchange.reply(b'{"results": []}'))
        patch.setenv("GID_FETCH_ALLOWED_HOSTS", server.host)
        engine = owner.engines.create(name="Mine", address=server.url)
        project, _ = ask("kettles", engines=f"own-{engine.pk}", workspace=team.pk)
        teams.remove_member(member)
        start_task(project, Message("Searching"), jobs.find_pages, query="lamps")
        work()
    assert [any(word in path for path in asked) for word in ("kettles", "lamps")] == [True, False]


def test_a_pasted_page_gets_unticked_neighbours_until_more_are_asked_for(demo, ask, site, work):
    project, _ = ask(site_url("weather", demo) + "pogoda/omsk/")
    page_class = project.classes.get()
    assert (page_class.name, page_class.pages.count(), page_class.run_pages().count()) == (
        f"weather.localhost:{demo}/pogoda/*/",
        8,
        1,
    )
    site.post(f"/projects/{project.pk}/pages/classes/{page_class.pk}/grow/", {"limit": 2})
    work()
    assert page_class.run_pages().count() == 10

    names = "1. Казань\n2. Железногорск\n3. Атлантида\n\nнижний новгород"
    site.post(f"/projects/{project.pk}/pages/classes/{page_class.pk}/names/", {"names": names, "only": "on"})
    work()
    screen = site.get(f"/projects/{project.pk}/pages/").text
    assert sorted(page.url.split("/")[-2] for page in page_class.run_pages()) == ["kazan", "nizhniy-novgorod"]
    assert "“Железногорск” fits several pages" in screen
    assert "no link for: Атлантида" in screen


def test_of_many_like_addresses_only_a_few_are_opened(demo, ask, site):
    project, _ = ask(site_url("shop", demo) + "product/{1020..1059}/")
    assert project.classes.get().run_pages().count() == 40
    assert project.pages.filter(state=ProjectPage.State.READY).count() == 12
    exported = site.get(f"/projects/{project.pk}/pages/download/?format=csv").getvalue().decode("utf-8-sig")
    assert len(list(csv.DictReader(io.StringIO(exported)))) == 40


def test_pages_are_split_moved_and_merged(upload, site):
    project, page_class = upload("<p>1", "<p>2", "<p>3")
    first, second, _ = project.pages.all()
    site.post(f"/projects/{project.pk}/pages/{first.pk}/move/")
    other = project.classes.last()
    assert f'name="target" value="{other.pk}"' in site.get(f"/projects/{project.pk}/pages/{second.pk}/move/").text
    site.post(f"/projects/{project.pk}/pages/{second.pk}/move/", {"target": other.pk})
    assert [it.pages.count() for it in project.classes.all()] == [1, 2]
    assert f'value="{page_class.pk}"' in site.get(f"/projects/{project.pk}/pages/classes/{other.pk}/merge/").text
    site.post(f"/projects/{project.pk}/pages/classes/{other.pk}/merge/", {"target": page_class.pk})
    assert project.classes.get().pages.count() == 3


def test_a_task_that_redis_lost_is_queued_again(work, site, odd_site, monkeypatch):
    site.post("/", {"text": f"{odd_site}/good"})
    redis().flushall()
    monkeypatch.setattr(chores, "TIME_TO_REACH_REDIS", chores.timedelta(0))
    chores.revive_tasks()
    work()
    assert ProjectPage.objects.get().state == "ready"
    assert not Task.objects.filter(state="open").exists()


def test_a_stored_page_keeps_the_clock_of_its_reader(ask, odd_site, owner):
    owner.time_zone = "Asia/Kamchatka"
    owner.save()
    project, _ = ask(f"{odd_site}/good")
    assert load_page(project.pages.get().snapshot).fetched_at.strftime("%z") == "+1200"


def test_a_list_of_pages_that_were_found_too_gives_way_to_them(project):
    def found(path, markup):
        url = f"https://shop.test/{path}"
        admit(ProjectPage.at(project, url), Page(markup, url))

    for section, title in (("kettles", "Чайники"), ("lamps", "Лампы")):
        cards = (f"<li><a href='/{section}/{n}'>Модель номер {n}</a> <i>{n}000 ₽</i></li>" for n in range(1, 7))
        found(section, f"<title>{title}</title><h1>{title}</h1><ul>{''.join(cards)}</ul>")
    found("kettles/2", "<article><h2>Модель номер 2</h2><dl><dt>Вес</dt><dd>1 кг</dd></dl></article>")
    assert len(prefer_items(project, set(), "купить чайник")) == 1
    kept = project.pages.filter(kept=True).values_list("url", flat=True)
    assert sorted(kept) == [f"https://shop.test/kettles/{n}" for n in range(1, 7)]


def test_a_page_that_hangs_does_not_hold_up_the_parameters(ask, odd_site, released, monkeypatch):
    proposed, propose = [], jobs.propose_parameters

    def proposing(task):
        proposed.append(task.project.pages.filter(state="waiting").count())
        released.set()
        propose(task)

    monkeypatch.setattr(jobs, "LULL_SECONDS", 0.2)
    monkeypatch.setattr(jobs, "propose_parameters", proposing)
    ask(f"{odd_site}/good {odd_site}/hang")
    assert proposed == [1, 0]


def test_stopping_a_task_lets_the_screens_catch_up(work, site, odd_site):
    site.post("/", {"text": f"{odd_site}/good"})
    task = Task.objects.get()
    assert "tasks-finished" in site.post(reverse("task_dismiss", args=[task.project_id, task.pk]))["HX-Trigger"]


def test_a_page_that_is_moved_or_removed_on_its_way_stays_so(project):
    first, moved, removed = (ProjectPage.at(project, f"https://a.test/{number}") for number in range(3))
    for entry in first, moved, removed:
        admit(entry, Page("<p>Old"))
    move(project.pages.get(pk=moved.pk), None)
    project.pages.filter(pk=removed.pk).delete()
    for entry in moved, removed:
        admit(entry, Page("<title>New</title>"))
    assert [[page.title for page in it.pages.all()] for it in project.classes.all()] == [[""], ["New"]]


def test_pasted_addresses_follow_a_class_that_is_merged_while_they_open(ask, monkeypatch):
    def opening_then_merging(task, entries, **_):
        for entry in entries:
            admit(entry, Page("<p>Weight: 5 kg"))
        merge(task.project.classes.get(), task.project.classes.create(signature=(), sampled=True))

    monkeypatch.setattr(jobs, "fetch_entries", opening_then_merging)
    project, _ = ask("https://a.test/goods/{1..15}")
    assert project.classes.get().run_pages().count() == 15


def test_work_on_a_class_that_is_gone_ends_quietly(project, work):
    start_task(project, Message("Matching"), add_named_pages, class_id=1, names=["Омск"], only=False)
    start_task(project, Message("Opening"), sample_items, class_id=1, urls=["https://a.test/1"])
    work()
    assert not project.tasks.exists()


def test_a_sample_that_the_user_then_pastes_is_shown_on_its_card(project, site, work):
    admit(ProjectPage.at(project, "https://a.test/1", kept=False, unticked_sample=True), Page("<title>Omsk</title>"))
    assert "Omsk" not in site.get(address := f"/projects/{project.pk}/pages/").text
    assert "Omsk" in site.post(address, {"text": "https://a.test/1"}, follow=True).text
