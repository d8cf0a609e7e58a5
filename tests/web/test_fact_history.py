from datetime import date, timedelta
from decimal import Decimal
from itertools import product
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from lxml import html

from extraction.values.types import Kind, ValueType
from tests.web.calling import Script
from tests.web.fact_base import DATE, NUMBER, START, TEXT, Collector
from webapp.facts import rebuilding, selection
from webapp.facts.chores import resume_rebuilds
from webapp.facts.history import changes_of, fill_rates, latest_rows
from webapp.facts.models import FactBase
from webapp.facts.recording import forget_rows, record_rows

OMSK, TVER = "https://weather.example/omsk", "https://weather.example/tver"
RATES = "https://bank.example/rates"


@pytest.fixture
def weather(project):
    return Collector(project, {"t": NUMBER, "sky": TEXT})


@pytest.fixture
def rates(project):
    return Collector(project, {"code": TEXT, "rate": NUMBER, "day": DATE}, in_row=["code", "rate"])


@pytest.fixture
def goods(project):
    return Collector(project, {"name": TEXT, "price": NUMBER}, in_row=["name", "price"])


def changes(run):
    return [(it.kind, it.row.label, *(pair[1:] for pair in it.differences)) for it in changes_of(run)]


def choose(site, collector, *names, keeps="revisions"):
    key = [collector.parameters[name].pk for name in names]
    assert site.post(f"/projects/{collector.project.pk}/facts/key/", {"key": key, "keeps": keeps}).status_code == 302


def test_writing_a_page_twice_changes_nothing(weather):
    run = weather.start()
    page = weather.page_rows(run, OMSK, [("1", "clear")], START)
    record_rows(run, [page, page])
    record_rows(run, [page])
    assert weather.rows(view="history") == [(1, "clear")]


def test_a_forgotten_page_gives_the_earlier_row_back(weather):
    weather.run({OMSK: [("1", "clear")]})
    run = weather.start()
    page = weather.page_rows(run, OMSK, [("2", "clear")], START + timedelta(hours=1))
    record_rows(run, [page])
    assert weather.rows() == [(2, "clear")]
    forget_rows(run, [page.page.pk])
    assert weather.rows() == weather.rows(view="history") == [(1, "clear")]


def test_a_page_is_one_row_with_its_revisions(site, weather, project):
    weather.run({OMSK: [("1", "clear")], TVER: [("1", "clear")]})
    second = weather.run({OMSK: [("−3", "clear")], TVER: [("1,0", "clear")]})
    assert weather.rows() == [(-3, "clear"), (1, "clear")]
    assert weather.rows(view="at", at="2026-03-02T09:59") == [(1, "clear")] * 2
    assert weather.rows(view="at", at="2026-03-01") == []
    assert [row[0] for row in weather.rows(view="history")] == [-3, 1, 1]
    assert changes(second) == [("changed", "Omsk", (1, -3))]
    assert [row.label for row in latest_rows(project)] == ["Omsk", "Tver"]
    assert "<del>1</del>" in site.get(f"/projects/{project.pk}/facts/changes/").text
    choose(site, weather, keeps="observations")
    assert len(weather.rows(view="history")) == 4


def test_a_row_is_not_gone_while_its_own_page_gives_nothing(weather):
    weather.run({OMSK: [("1", "clear")], TVER: [("2", "rain")]})
    assert changes(weather.run({OMSK: [("1", "clear")], TVER: 500})) == []
    assert changes(weather.run({OMSK: [("1", "clear")], TVER: []})) == []
    assert changes(weather.run({OMSK: []})) == []
    assert len(weather.rows()) == 2
    assert changes(weather.run({OMSK: [("1", "clear")]})) == [("gone", "Tver")]
    assert weather.rows() == [(1, "clear")]
    assert len(weather.rows(view="at", at="2026-03-02 12:30")) == 2
    assert changes(weather.run({OMSK: [("1", "clear")], TVER: [("2", "rain")]})) == [("new", "Tver")]


def test_a_page_that_always_fails_keeps_no_other_pages_row_from_going(goods):
    goods.run({RATES: [("cup", "5"), ("pot", "1")], OMSK: 500, TVER: [("pan", "2")]})
    assert changes(goods.run({RATES: [("cup", "5")], OMSK: 500, TVER: 500})) == [("gone", "pot")]
    assert sorted(goods.rows()) == [("cup", 5), ("pan", 2)]


def test_a_list_that_breaks_off_keeps_all_its_rows_but_a_dead_link_at_its_end_keeps_none(goods):
    cup, pot, pan, jug = ((name, "1") for name in ("cup", "pot", "pan", "jug"))
    second, third = f"{RATES}?page2", f"{RATES}?page3"
    goods.run({RATES: [cup, jug], second: [pot, pan], third: 404})
    assert changes(goods.run({RATES: [cup, jug], second: [pot], third: 404})) == [("gone", "pan")]
    for pages in {RATES: [cup, jug], second: 500}, {RATES: [cup], second: 500}, {RATES: [], OMSK: [pan]}:
        assert "gone" not in [kind for kind, *_ in changes(goods.run(pages))]
    mended = {RATES: [cup], second: [jug], third: 404, OMSK: [pan]}
    assert [changes(goods.run(mended)) for _ in range(2)] == [[], [("gone", "pot")]]


def test_a_later_page_that_comes_out_empty_ends_its_list_only_the_second_time(goods):
    second = f"{RATES}?page2"
    goods.run({RATES: [("cup", "5")], second: [("pot", "1")], f"{RATES}?page3": [("pan", "1")]})
    runs = [goods.run({RATES: [("cup", "5")], second: []}) for _ in range(2)]
    assert [changes(run) for run in runs] == [[], [("gone", "pot"), ("gone", "pan")]]


def test_a_failed_item_page_neither_blanks_nor_removes_its_row(weather):
    weather.run({OMSK: [("1", "clear")]})
    assert changes(weather.run({OMSK: [("1",)]})) == []
    assert weather.rows() == weather.rows(view="history") == [(1, "clear")]


def test_a_holiday_adds_nothing_and_a_corrected_figure_is_a_revision(rates):
    def day(usd, written):
        return {RATES: [("USD", usd, written), ("036", "60", written)]}

    rates.run(day("90,5", "06.03.2026"))
    assert changes(rates.run(day("90,5", "06.03.2026"))) == []
    assert changes(rates.run(day("90,6", "06.03.2026"))) == [
        ("changed", "USD, 2026-03-06", (Decimal("90.5"), Decimal("90.6")))
    ]
    assert [change[0] for change in changes(rates.run(day("91", "09.03.2026")))] == ["new", "new"]
    assert rates.rows(**{rates.column("code"): "usd"}) == [
        ("USD", 91, date(2026, 3, 9)),
        ("USD", Decimal("90.6"), date(2026, 3, 6)),
    ]
    assert len(rates.rows(view="history")) == 5


def test_a_reordered_list_has_not_changed(goods):
    goods.run({RATES: [("kettle", "5"), ("cup", "5")]})
    assert changes(goods.run({RATES: [("pot", "1"), ("cup", "5"), ("kettle", "5")]})) == [("new", "pot")]


def test_equal_rows_and_rows_of_two_sites_never_collapse_by_themselves(goods):
    pages = {RATES: [("cup", "5"), ("cup", "5"), ("cup", "6"), ("", "7")], OMSK: [("cup", "5")], TVER: [("cup", "5")]}
    goods.run(pages)
    assert changes(goods.run(dict(reversed(pages.items())))) == []
    assert len(goods.rows()) == 6


def test_a_chosen_key_merges_only_equal_rows_of_one_site_and_can_be_undone(site, work, goods):
    pages = {OMSK: [("cup", "5"), ("pot", "1")], TVER: [("Cup", "6"), ("pot", "1")], RATES: [("pot", "1")]}
    goods.run(pages)
    choose(site, goods, "name")
    work()
    assert sorted(goods.rows()) == [("Cup", 6), ("cup", 5), ("pot", 1), ("pot", 1)]
    assert changes(goods.run(pages)) == []
    choose(site, goods)
    work()
    assert len(goods.rows()) == len(goods.rows(view="history")) == 5


def test_a_rebuild_gives_the_same_history_and_takes_in_a_run_that_came_meanwhile(site, work, goods, project):
    goods.run({RATES: [("cup", "5"), ("pot", "1")]})
    second = goods.run({RATES: [("cup", "6")]})
    before = changes(second)
    choose(site, goods, "name")
    third = goods.run({RATES: [("cup", "7")]})
    project.tasks.all().delete()  # the user pressed Stop
    resume_rebuilds()
    work()
    assert changes(second) == before == [("changed", "cup", (5, 6)), ("gone", "pot")]
    assert changes(third) == [("changed", "cup", (6, 7))]
    assert goods.rows() == [("cup", 7)]
    assert not FactBase.of(project).stale


def test_a_half_rebuilt_history_is_never_exported(site, work, goods, project, owner, monkeypatch):
    goods.run({RATES: [("cup", "5")]})
    link = f"/data/{project.data_links.create(user=owner).token}/facts.csv"
    choose(site, goods, "name")
    assert site.get(link).status_code == 409
    for download in f"/projects/{project.pk}/facts/download/", reverse("account_export"):
        assert "being put in order" in site.get(download, follow=True).text
    script = Script(owner, f"/projects/{project.pk}")
    monkeypatch.setattr(rebuilding, "LONGEST_WAIT_SECONDS", 0)
    assert "being put in order" in script.get("/facts").json()["detail"]
    work()
    assert site.get(link).status_code == script.get("/facts").status_code == 200


def test_a_spec_run_again_on_the_stored_page_replaces_what_was_misread(weather):
    weather.run({OMSK: [("100", "clear")], TVER: [("2", "rain")]})
    weather.run({OMSK: [("1", "clear")], TVER: [("2", "rain")]}, hour=0)
    assert weather.rows() == weather.rows(view="history") == [(1, "clear"), (2, "rain")]


def test_renaming_and_retyping_keep_the_history(work, weather):
    weather.run({OMSK: [("1", "10 м/с")], TVER: [("1", "тихо")]})
    weather.run({OMSK: [("1", "9 м/с")], TVER: [("1", "тихо")]})
    wind = weather.parameters["sky"]

    def history_as(type_):
        wind.name, wind.kind, wind.unit = "wind", type_.kind.value, type_.unit
        wind.save()
        work()
        return [row[1] for row in weather.rows(view="history", sort=f"p{wind.pk}")]

    assert history_as(ValueType(Kind.QUANTITY, "м/с")) == [9, 10, None]
    weather.run({OMSK: [("1", "8 м/с")]})  # with the spec as it was when the run began
    assert weather.rows() == [(1, 8)]
    assert history_as(TEXT) == ["10 м/с", "8 м/с", "9 м/с", "тихо"]


def test_a_filtered_history_is_newest_first_beyond_the_recent_facts_too(weather, project, monkeypatch):
    monkeypatch.setattr(selection, "RECENT_FACTS", 2)
    for t in range(6):
        weather.run({OMSK: [(str(t), "rain" if t % 2 else "clear")]})
    rainy, t = selection.Selection(project, {"view": "history", weather.column("sky"): "rain"}), weather.parameters["t"]
    assert [[it.values[t.pk] for it in rainy.observations(start, 2)] for start in (0, 2)] == [[5, 3], [1]]


def test_a_screen_of_a_big_table_holds_the_same_rows_as_its_export(weather, project, monkeypatch):
    monkeypatch.setattr(selection, "RECENT_FACTS", 6)
    chance = Random(1)
    for _ in range(5):
        weather.run({f"{OMSK}{n}": [(chance.choice(["", *"1234"]), chance.choice(["rain", "sun"]))] for n in range(4)})
    t, sky = weather.column("t"), weather.column("sky")
    sorts = ["", *(sign + name for name in (t, sky, "source", "seen") for sign in ("", "-"))]
    for view, sort, wanted in product(("now", "history"), sorts, ("", "rain")):
        chosen = selection.Selection(project, {"view": view, "sort": sort, sky: wanted})
        shown = [(it.url, it.time) for start in range(0, 20, 3) for it in chosen.observations(start, 3)]
        assert shown == [tuple(row[-2:]) for row in chosen.table().rows]


def test_fill_rates_count_the_rows_of_one_run(weather):
    weather.run({OMSK: [("1", "clear")]})
    run = weather.run({OMSK: [("1", "")], TVER: [("n/a", "")]})
    assert fill_rates(run) == {weather.parameters["t"].pk: 0.5, weather.parameters["sky"].pk: 0}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL reads so small a table whole")
def test_looking_for_gone_rows_does_not_pass_the_dated_ones(rates):
    with CaptureQueriesContext(connection) as queries:
        rates.run({RATES: [("USD", "90", "02.03.2026")]})
    [search] = [it["sql"] for it in queries if '"key" = ("facts_fact"."line")' in it["sql"] and "NOT (" in it["sql"]]
    assert "undated_facts" in str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {search}").fetchall())


def test_an_unticked_parameter_is_still_shown_in_the_key_that_it_is_part_of(site, project, work):
    goods = Collector(project, {"code": TEXT, "price": NUMBER})
    address, code = f"/projects/{project.pk}/facts/key/", goods.parameters["code"]
    site.post(address, {"key": [code.pk], "keeps": "revisions"})
    project.parameters.filter(pk=code.pk).update(accepted=False)
    assert html.fromstring(site.get(address).text).xpath("//input[@name='key'][@checked]/@value") == [str(code.pk)]
