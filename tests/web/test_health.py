from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.web.fact_base import NUMBER, TEXT, Collector
from webapp.health.chores import report_stalls
from webapp.projects.models import Project
from webapp.runs.signals import run_finished
from webapp.schedules.models import Schedule, set_schedule
from webapp.schedules.timing import Timing

BROKE, THINNED, RECOVERED = "Collecting has broken", "Some facts are missing", "Collecting works again"
ENGLISH = {"Accept-Language": "en"}


@pytest.fixture
def weather(project):
    """Gives the state of a run over ten cities, of which some are `down` and some lack the temperature."""
    collector = Collector(project, {"sky": TEXT, "temperature": NUMBER})

    def run(down=(), blank=(), cities=10):
        pages = {
            f"http://site.test/{it}": [] if it in down else [("clear", "" if it in blank else "5")]
            for it in range(cities)
        }
        return collector.run(pages).verdict.state

    return run


@pytest.fixture
def goods(project):
    collector = Collector(project, {"name": TEXT}, in_row=["name"])
    return lambda count: collector.run({"http://site.test/": [(f"good {it}",) for it in range(count)]}).verdict


def told(owner):
    return [str(it.message) for it in owner.notices.order_by("id")]


def test_the_owner_hears_once_of_a_break_and_once_of_the_recovery(weather, owner):
    everything = range(10)
    states = [weather(), weather(down=everything), weather(down=everything), weather(), weather()]
    assert states == ["ok", "failed", "failed", "ok", "ok"]
    assert told(owner) == [BROKE, RECOVERED]


def test_a_city_that_always_fails_is_shown_but_never_cries(weather, owner, project, site):
    assert [weather(down=[3]) for _ in range(4)] == ["partial"] * 4
    assert "site.test/3" in site.get("/").text
    site.post(f"/projects/{project.pk}/schedule/normal/")
    assert weather(down=[3]) == "ok"
    assert told(owner) == []


def test_a_stumble_is_quiet_but_a_page_that_stays_down_is_told_and_hides_no_later_break(weather, owner):
    for down in ([], [3], [], [4]):
        weather(down)
    assert told(owner) == []
    for down in ([4], [4], range(10), [4], [4], []):
        weather(down)
    assert told(owner) == [THINNED, BROKE, RECOVERED, RECOVERED]


def test_a_column_that_empties_is_named(weather, owner, project, site):
    assert [weather(), weather(blank=[1]), weather(blank=range(6))] == ["ok", "ok", "partial"]
    reason = "“temperature” is filled in 40% of the rows, where it is usually 100%."
    assert list(map(str, owner.notices.get().details)) == [reason]
    for screen in ("facts", f"runs/{project.runs.first().pk}"):
        assert reason in site.get(f"/projects/{project.pk}/{screen}/", headers=ENGLISH).text


def test_a_slow_decay_becomes_normal_only_when_a_person_says_so(goods, owner, project, site):
    verdicts = [goods(count) for count in range(50, 34, -1)]
    assert [it.state for it in verdicts] == ["ok"] * 11 + ["partial"] * 5
    assert str(verdicts[-1].reasons[0]) == "Rows: 35, where there are usually 50."
    site.post(f"/projects/{project.pk}/schedule/normal/")
    assert [goods(35).state for _ in range(4)] == ["ok"] * 4
    assert told(owner) == [THINNED]


def test_one_large_run_does_not_raise_the_bar_but_lasting_growth_does(goods):
    assert [goods(count).state for count in (10, 30, 10, 30, 30, 30, 10)] == ["ok"] * 6 + ["partial"]


def test_a_count_near_the_line_does_not_break_and_recover_by_turns(goods, owner):
    for count in (50, 39, 41, 39, 41, 50):
        goods(count)
    assert told(owner) == [THINNED, RECOVERED]


def test_asking_for_fewer_pages_is_no_break(weather):
    assert [weather(), weather(cities=3), weather(cities=3)] == ["ok"] * 3


def test_a_retried_run_is_judged_again(weather, project):
    weather(down=[3])
    run = project.runs.get()
    run.pages.update(state="extracted")
    run_finished.send(None, run=run)
    assert project.runs.get().verdict.state == "ok"


def test_a_schedule_held_up_by_a_paused_run_is_overdue(weather, owner, project, site):
    weather()
    set_schedule(project, Timing())
    Schedule.objects.update(next_at=timezone.now() - timedelta(hours=1))
    assert "overdue" in site.get("/", headers=ENGLISH).text
    report_stalls()
    assert told(owner) == []
    paused = project.runs.create(number=99, state="paused")
    report_stalls()
    report_stalls()
    paused.delete()
    Schedule.objects.update(next_at=timezone.now() + timedelta(hours=1))
    weather()
    assert told(owner) == ["The schedule is not being kept", RECOVERED]


def test_the_dashboard_shows_health_and_both_runs_in_a_constant_number_of_queries(owner, site):
    counts = []
    for made in range(1, 4):
        project = Project.objects.create(workspace=owner.own_workspace)
        Collector(project, {"sky": TEXT}).run({"http://site.test/": [("clear",)]})
        set_schedule(project, Timing())
        with CaptureQueriesContext(connection) as queries:
            screen = site.get("/", headers=ENGLISH).text
        counts.append(len(queries))
        assert [screen.count(it) for it in (">ok<", "Last run:", "Next run:")] == [made] * 3
    assert len(set(counts)) == 1
