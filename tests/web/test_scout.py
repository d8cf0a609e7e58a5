import gzip
import html
import re
from datetime import timedelta
from io import StringIO

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from accounts import teams
from accounts.models import Role
from extraction.specs.format import FORMAT, Spec
from tests.serving import Site
from tests.teaching import field, teach
from webapp.library.models import Publication
from webapp.projects.models import Project
from webapp.queues import redis
from webapp.scout import chores, urls
from webapp.scout.feedback import scout_of
from webapp.scout.importing import take, uploaded_history
from webapp.scout.models import CachedPage, Errand, Scout, ScoutPage

TEXTS = {
    "comet": "Комета приблизилась к Солнцу. Астрономы навели телескоп на комету и измерили её орбиту.",
    "planet": "Астрономы нашли планету у далёкой звезды. Телескоп показал, что орбита планеты вытянута.",
    "star": "Звезда вспыхнула ночью. Астрономы увидели вспышку звезды в телескоп, а комета прошла рядом.",
    "soup": "Повар сварил суп из тыквы. В рецепт супа входят сливки, а повар добавляет имбирь.",
    "stew": "Рагу тушат в чугуне. Повар кладёт в рагу кабачки и масло, хотя старый рецепт требует тыквы.",
    "porridge": "Каша томится в чугуне. Повар кладёт в кашу масло, как велит старый рецепт из тыквы.",
}


def markup(name):
    return f"<title>{TEXTS[name].partition('.')[0]}</title><main><article><p>{TEXTS[name]}</p></article></main>"


@pytest.fixture
def web(monkeypatch):
    """Pages, and a search that gives `hits` for any query."""

    def route(exchange):
        name = exchange.path.strip("/")
        server.asked.append(exchange.path)
        if name.startswith("search"):
            results = ", ".join(f'{{"url": "{server.url}/{hit}", "title": "Hit"}}' for hit in server.hits)
            exchange.reply(f'{{"results": [{results}]}}', mime="application/json")
        elif name.removeprefix("mirror/") in TEXTS:
            exchange.reply(markup(name.removeprefix("mirror/")))
        else:
            exchange.reply("", 302 if name == "short" else 404, Location="/unsubscribe")

    with Site() as server:
        server.fallback, server.asked, server.hits = route, [], ["comet", "mirror/comet", "dead", "soup", "planet"]
        server.queries = lambda: [path for path in server.asked if path.startswith("/search")]
        monkeypatch.setenv("GID_FETCH_ALLOWED_HOSTS", server.host)
        yield server


@pytest.fixture
def bookmark(web, work, client_of):
    def imported(user, *names):
        engine = user.engines.create(name="Ours", address=web.url)
        Scout.objects.filter(pk=scout_of(user).pk).update(engines=[f"own-{engine.pk}"])
        links = "".join(f'<DT><A HREF="{web.url}/{name}">{name}</A>' for name in names)
        file = SimpleUploadedFile("marks.html", f"<!DOCTYPE NETSCAPE-Bookmark-file-1>{links}".encode())
        answer = client_of(user).post("/scout/import/", {"files": file}, follow=True)
        work()
        return answer.text

    return imported


@pytest.fixture
def search(work, site):
    """Presses the button under the queries."""

    def press():
        shown = {}
        for name, query in re.findall(r'name="(queries-\d+)" value="(.*?)"', site.get("/scout/").text):
            shown.setdefault(name, []).append(html.unescape(query))
        site.post("/scout/search/", shown)
        work()
        return site.get("/scout/").text

    return press


@pytest.fixture
def scout(owner, bookmark, search):
    """It has learned from the comet, and searched once."""
    bookmark(owner, "comet")
    search()
    return Scout.objects.get(user=owner)


def found(scout):
    return [page.url.rpartition("/")[2] for page in scout.pages.filter(role="found").order_by("-score")]


def come_due(work):
    Scout.objects.update(next_at=timezone.now() - timedelta(minutes=1))
    chores.start_due_rounds()
    work()


def rows():
    return sum(model.objects.count() for model in apps.get_app_config("scout").get_models())


def test_looking_at_the_scout_stores_nothing(site):
    assert "is off" in site.get("/scout/").text
    assert site.get("/scout/settings/").status_code == 200
    assert rows() == 0


def test_no_query_is_sent_until_the_scout_is_turned_on(owner, bookmark, web, work, site):
    bookmark(owner, "comet")
    come_due(work)
    assert 'value="комета ' in site.get("/scout/").text.lower()
    assert web.queries() == []


def test_personal_addresses_are_not_fetched_even_behind_a_redirect(owner, bookmark, web):
    assert "left out as personal: 2" in bookmark(owner, "comet", "logout", "soup?token=1", "short")
    assert set(web.asked) == {"/robots.txt", "/comet", "/short"}


def test_pages_drawn_by_a_script_are_read_but_a_bookmark_leads_the_browser_nowhere(owner, bookmark, web, search):
    def drawn(name, then=""):
        return f"<body><script>document.body.innerHTML = '{markup(name)}'; {then}</script></body>"

    web.serve("/app", drawn("comet", "location = '/unsubscribe'") + "<iframe src='/logout'></iframe>")
    web.serve("/shell", drawn("planet"))
    web.hits = ["shell"]
    bookmark(owner, "app")
    assert "Астрономы нашли планету" in search()
    assert not web.seen("/unsubscribe") + web.seen("/logout")


def test_a_day_that_is_yet_to_come_is_not_stored(owner):
    links = (f'<DT><A HREF="https://sky.example/{at}" ADD_DATE="{at}">Page</A>' for at in (1_700_049_600, 10**11))
    file = SimpleUploadedFile("marks.html", f"<!DOCTYPE NETSCAPE-Bookmark-file-1>{''.join(links)}".encode())
    take(scout_of(owner), uploaded_history(file))
    assert sorted(ScoutPage.objects.values_list("days", flat=True)) == [[], [19676]]


def test_a_wrong_file_is_refused_by_name(site):
    answer = site.post("/scout/import/", {"files": SimpleUploadedFile("cv.pdf", b"%PDF")}, follow=True)
    assert "“cv.pdf” is not a file that the scout reads" in answer.text


def test_finds_are_new_alive_and_distinct_and_come_with_reasons(scout, site):
    assert found(scout) == ["planet", "soup"]
    page = site.get("/scout/").text
    assert "орбита планеты вытянута" in page
    assert "Like your page “Комета приблизилась к Солнцу”" in page
    assert re.search("Your words in it: .*телескоп", page)


def test_the_schedule_sends_only_queries_that_were_shown(scout, owner, bookmark, web, work, site):
    approved = set(web.queries())
    site.post(f"/scout/pages/{scout.pages.get(url__endswith='planet').pk}/judge/", {"verdict": "liked"})
    work()
    assert "not sent yet" in site.get("/scout/").text
    web.asked.clear()
    web.hits.append("star")
    come_due(work)
    assert set(web.queries()) == approved
    assert found(scout)[0] == "star"
    assert "The scout has new finds: 1" in site.get("/inbox/").text
    site.post("/scout/off/")
    web.asked.clear()
    come_due(work)
    assert web.asked == []


@pytest.mark.parametrize(("disliked", "best", "worst"), [("planet", "stew", "star"), ("porridge", "star", "stew")])
def test_a_dislike_sinks_what_is_like_it(owner, bookmark, site, web, work, search, disliked, best, worst):
    web.hits = ["planet", "star", "stew", "porridge"]
    bookmark(owner, "comet", "soup")
    search()
    site.post(f"/scout/pages/{ScoutPage.objects.get(url__endswith=disliked).pk}/judge/", {"verdict": "disliked"})
    work()
    order = found(Scout.objects.get())
    assert disliked not in order
    assert order.index(best) < order.index(worst)


def test_a_failed_search_is_told(scout, web, search):
    web.hits = ['"']
    assert "The search failed" in search()


def test_an_interest_can_be_renamed_muted_and_deleted_for_good(scout, owner, site, web, work, bookmark):
    address = f"/scout/interests/{scout.interests.get().pk}/"
    site.post(f"{address}change/", {"name": "Небо", "queries": "night sky\r\n"})
    web.asked.clear()
    come_due(work)
    assert {"night" in query for query in web.queries()} == {True}
    web.asked.clear()
    assert "Небо" in site.get(address).text
    site.post(f"{address}change/", {"action": "mute"})
    work()
    come_due(work)
    assert web.queries() == []
    assert "More like this" not in site.get("/scout/").text
    site.post(f"{address}change/", {"action": "delete"})
    bookmark(owner, "comet")
    assert not scout.interests.exists()
    assert not scout.pages.filter(url__endswith="comet").exists()


def test_a_second_user_gets_the_cached_page(scout, outsider, bookmark, web):
    bookmark(outsider, "planet")
    assert outsider.scout.interests.count() == 1
    assert web.asked.count("/planet") == 1


def test_kept_pages_teach_without_entering_the_cache_until_they_are_dropped(upload, site, work, owner):
    project, _ = upload(markup("soup"))
    site.post("/scout/learn/")
    work()
    assert "суп" in [word.lower() for word in owner.scout.interests.get().keywords]
    assert not CachedPage.objects.exists()
    project.pages.update(kept=False)
    site.post("/scout/learn/")
    work()
    assert not owner.scout.interests.exists()


def test_a_teammates_pages_teach_only_once_the_user_marks_them(upload, owner, outsider, client_of, work):
    project, page_class = upload(markup("soup"))
    project.workspace = teams.create_team(owner, "Cooks")
    project.save()
    project.workspace.memberships.create(user=outsider, role=Role.EDITOR)
    client_of(outsider).post("/scout/learn/")
    work()
    assert not outsider.scout.pages.exists()
    draft = page_class.drafts.create(user=outsider)
    draft.teaching.page.marks[project.pages.get().snapshot_id] = {}
    draft.save()
    client_of(outsider).post("/scout/learn/")
    work()
    assert outsider.scout.interests.count() == 1


def test_one_click_adds_a_find_to_the_project_whose_spec_fits(upload, scout, site, search):
    project, page_class = upload(markup("soup"))
    assert "spec" not in site.get("/scout/").text
    spec = Spec(FORMAT, (field("text", "//p"),))
    Publication.objects.create(title="Stories", spec=spec, signature=page_class.signature, parameters=[])
    assert "A spec from the library fits" in search()
    teach(project, spec, page_class=page_class)
    page = search()
    assert "A spec already fits" in page
    find = scout.pages.get(url__endswith="planet")
    assert f'/{find.pk}/add/" name="project" value="{project.pk}"' in page
    site.post(f"/scout/pages/{find.pk}/add/", {"project": project.pk})
    assert project.pages.filter(url=find.url).exists()
    assert scout.pages.get(pk=find.pk).role == "liked"


def test_a_spec_of_the_same_template_does_not_fit_unless_it_gives_its_values(upload, scout, site, search):
    project, page_class = upload(markup("soup"))
    teach(project, Spec(FORMAT, (field("text", "//p"),)), page_class=page_class)
    assert "A spec already fits" in search()
    priced = Spec(FORMAT, (field("text", "//p"), field("price", "//b")))
    teach(project, priced, page_class=page_class)
    Publication.objects.create(title="Goods", spec=priced, signature=page_class.signature, parameters=[])
    assert "fits" not in site.get("/scout/").text
    assert "fits" not in search()


def test_a_spec_does_not_fit_a_find_that_its_project_would_file_under_another_class(upload, scout, search):
    project, unmarked = upload(markup("soup"))
    farther = project.classes.create(name="Farther", signature=(*unmarked.signature, 1))
    teach(project, Spec(FORMAT, (field("text", "//p"),)), page_class=farther)
    assert "fits" not in search()


def test_a_find_goes_to_a_new_project_but_not_to_a_strangers(scout, site, outsider, owner):
    theirs = Project.objects.create(workspace=outsider.own_workspace, name="Theirs")
    address = f"/scout/pages/{scout.pages.get(url__endswith='planet').pk}/add/"
    assert site.post(address, {"project": theirs.pk}).status_code == 404
    site.post(address)
    assert owner.own_workspace.projects.get().pages.count() == 1


def test_a_teammate_who_is_an_administrator_reaches_nothing(scout, owner, outsider, client_of, work):
    outsider.is_admin = True
    outsider.save()
    teams.create_team(owner, "Analysts").memberships.create(user=outsider, role=Role.OWNER)
    ids = {"interest_id": scout.interests.get().pk, "page_id": scout.pages.get(url__endswith="planet").pk}
    before, other = list(scout.pages.values()), client_of(outsider)
    for route in urls.urlpatterns:
        address = reverse(route.name, kwargs={name: ids[name] for name in route.pattern.converters})
        for answer in (other.get(address), other.post(address, {"verdict": "liked", "action": "delete"})):
            assert "комет" not in answer.text.lower()
            assert answer.status_code in (404, 405) or not route.pattern.converters
    work()
    assert list(scout.pages.values()) == before


@pytest.mark.parametrize("how", ["erased", "account deleted"])
def test_nothing_is_left_of_an_erased_scout(scout, site, owner, work, how):
    site.post("/scout/learn/")
    assert CachedPage.objects.exists()
    site.post("/scout/erase/") if how == "erased" else owner.delete()
    work()
    assert rows() == 0


def test_an_errand_that_redis_lost_is_done_all_the_same(scout, site, work):
    site.post("/scout/learn/")
    redis().flushall()
    Errand.objects.update(queued_at=timezone.now() - timedelta(minutes=1))
    chores.revive_errands()
    work()
    assert not Errand.objects.exists()


def test_the_scout_searches_at_most_hourly(scout, site):
    sent = {"repeat": "minutes", "engines": scout.engines}
    assert "at most once an hour" in site.post("/scout/settings/", sent | {"minutes": 5}).text
    site.post("/scout/settings/", sent | {"minutes": 120, "takes_proxy_log": "on"})
    scout.refresh_from_db()
    assert (scout.timing.minutes, scout.takes_proxy_log) == (120, True)


def test_the_page_makes_as_many_queries_for_many_finds_as_for_few(scout, site):
    def queries():
        interest = scout.interests.create()
        scout.pages.create(key=interest.pk, role="found", score=1, interest=interest)
        with CaptureQueriesContext(connection) as made:
            site.get("/scout/")
        return len(made)

    assert queries() == queries()


def squid_line(user, page, day=0):
    at = 1_700_000_000 + day * 86400
    return f"{at}.1 2 192.0.2.5 TCP_MISS/200 5 GET http://example.org/{page} {user} HIER_DIRECT/192.0.2.9 text/html\n"


def import_squid(*words):
    call_command("import_squid", *map(str, words), stdout=(said := StringIO()))
    return said.getvalue()


def test_a_growing_and_rotated_log_counts_once_and_only_for_those_who_agreed(owner, outsider, tmp_path):
    Scout.objects.create(user=owner, takes_proxy_log=True)
    Scout.objects.create(user=outsider)
    names = [f"--map=Anna={owner.email}", f"--map=192.0.2.5={owner.email}", f"--map=boris={outsider.email}"]
    first = squid_line("anna", "a") + squid_line("boris", "his") + "rubbish\n" + squid_line("-", "b")
    (log := tmp_path / "access.log").write_text(first)
    said = import_squid(log, *names)
    assert "Bad, and skipped: 1" in said
    assert f"Skipped {outsider.email}" in said
    log.write_text(first + squid_line("anna", "a", day=1))
    assert "New pages: 0" in import_squid(log, *names)
    (rotated := tmp_path / "access.log.1.gz").write_bytes(gzip.compress(log.read_bytes()))
    log.write_text(squid_line("anna", "a", day=2))
    import_squid(log, *names)
    import_squid(log, rotated, *names)
    assert set(ScoutPage.objects.values_list("scout__user", "url", "visits")) == {
        (owner.pk, "http://example.org/a", 3),
        (owner.pk, "http://example.org/b", 1),
    }


@pytest.mark.parametrize(("content", "complaint"), [("a,b\n1,2\n", "is not a Squid"), (None, "cannot be read")])
def test_the_import_names_a_file_that_is_no_log(db, tmp_path, content, complaint):
    if content:
        (tmp_path / "table.csv").write_text(content)
    with pytest.raises(CommandError, match=rf"table\.csv” {complaint}"):
        import_squid(tmp_path / "table.csv", "--map=anna=anna@example.org")
