"""Skipping the browser never costs a value."""

import pytest
from msgspec import json

from extraction.running import shortcut
from extraction.running.extractor import Extractor
from extraction.running.shortcut import Knowledge
from extraction.specs.format import Field, Path, Spec
from tests.serving import in_turn, reply

SPEC = Spec(1, (Field("name", (Path("//h1"),)), Field("price", (Path("//p[@class='price']"),))))
SCRIPT = "if (sale) document.querySelector('.price').textContent = 'sale'"


@pytest.fixture(autouse=True)
def no_chance(monkeypatch):
    monkeypatch.setattr(shortcut.random, "random", lambda: 1)


def good(number, price="10", sale=0, body=""):
    return f"<body {body}><h1>N{number}</h1><p class=price>{price}</p><script>sale = {sale}; {SCRIPT}</script>"


@pytest.fixture
def run(browsing, site):
    """Visits one page after another in a large run."""

    def run(*pages):
        urls = [site.serve(f"/{len(site.routes)}", page) for page in pages]
        return [browsing(run.extractor.visit(url)) for url in urls]

    run.extractor = Extractor(SPEC, browsing.fetcher, planned=1000)
    return run


def ways(visits):
    return [visit.via for visit in visits]


def prices(visits):
    return [visit.rows[0]["price"].value for visit in visits]


def test_a_small_run_always_renders(run, browsing):
    run.extractor = Extractor(SPEC, browsing.fetcher, planned=199)
    assert ways(run(*map(good, range(4)))) == ["browser"] * 4


def test_a_shape_is_trusted_only_after_the_browser_has_agreed(browsing, site, run):
    visits = browsing.together(run.extractor.visit(site.serve(f"/{n}", good(n))) for n in range(8))
    assert sorted(ways(visits)) == ["browser"] * 3 + ["http"] * 5
    assert all(bool(visit.trusted_on) == (visit.via == "http") for visit in visits)


def test_a_stale_value_is_never_trusted(run):
    visits = run(*(good(n, sale=1) for n in range(4)))
    assert prices(visits) == ["sale"] * 4
    assert "Scripts change" in str(visits[-1].why)


def test_a_page_with_another_switch_or_script_is_a_new_shape(run):
    run(*(good(n, body="data-kind=usual") for n in range(3)))
    switched = good(4, sale=1, body="data-kind=promo")
    scripted = good(5, body="data-kind=usual") + "<script>document.querySelector('.price').append('0')</script>"
    visits = run(switched, scripted, good(6, body="data-kind=usual"))
    assert (prices(visits), ways(visits)) == (["sale", "100", "10"], ["browser", "browser", "http"])


def test_a_missing_field_goes_to_the_browser_until_it_is_known_to_be_optional(run):
    run(*map(good, range(3)))
    assert ways(run(*(good(n, price="") for n in range(4)))) == ["browser"] * 3 + ["http"]


def test_a_missing_field_that_a_script_supplies_is_not_lost(run):
    run(*map(good, range(3)))
    assert prices(run(*(good(n, price="", sale=1) for n in range(2)))) == ["sale"] * 2


def test_a_failed_spot_check_names_what_must_be_redone(run, monkeypatch):
    trusted = run(*map(good, range(3)), good(3, sale=1))[-1]
    monkeypatch.setattr(shortcut.random, "random", lambda: 0)
    assert prices(run(good(4, sale=1))) == ["sale"]
    assert run.extractor.distrusted == {trusted.trusted_on}


def test_knowledge_outlives_its_job_and_merges_without_losing_distrust(run, browsing):
    run(*map(good, range(3)))
    stored = json.encode(run.extractor.knowledge)
    run.extractor = Extractor(SPEC, browsing.fetcher, planned=1000, knowledge=json.decode(stored, type=Knowledge))
    (trusted,) = run(good(3, sale=1))
    browsing(run.extractor.final_check())
    merged = json.decode(stored, type=Knowledge)
    merged.merge(run.extractor.knowledge)
    merged.merge(json.decode(stored, type=Knowledge))
    assert merged.distrusted == {trusted.trusted_on}


def test_an_unchanged_page_is_not_sent_again_but_its_scripts_still_count(browsing, site):
    def conditional(exchange):
        unchanged = exchange.headers["If-None-Match"] == '"1"'
        exchange.reply("", 304) if unchanged else exchange.reply(good(1, sale=1), ETag='"1"')

    url = site.serve("/", conditional)
    plain = Extractor(SPEC, browsing.fetcher, "never")
    first = browsing(plain.visit(url))
    stored = (first.page, first.validators)
    again = browsing(plain.visit(url, stored))
    assert site.seen("/")[1].headers["If-None-Match"] == '"1"'
    assert (again.texts, again.validators) == (first.texts, first.validators)
    assert prices([browsing(Extractor(SPEC, browsing.fetcher, planned=1000).visit(url, stored))]) == ["sale"]


def test_unchanged_data_is_not_sent_again_even_in_a_small_run(web, site):
    url = site.serve("/", in_turn(reply('{"t": 5}', mime="application/json", ETag='"1"'), reply("", 304)))
    extractor = Extractor(Spec(1, (Field("t", (Path("//dd"),)),)), web.fetcher)
    first = web(extractor.visit(url))
    again = web(extractor.visit(url, (first.page, first.validators)))
    assert (again.rows[0]["t"].value, again.via, len(site.seen("/"))) == ("5", "http", 2)


def test_the_last_check_works_in_a_job_that_has_seen_no_page(run, browsing):
    menu = f"<nav>{'<a href=/>Раздел</a>' * 99}</nav>"
    trusted = run(*(good(n) + menu for n in range(4)), good(4, sale=1) + menu)[-1]
    later = Extractor(SPEC, browsing.fetcher, planned=1000, knowledge=run.extractor.knowledge)
    browsing(later.final_check())
    assert later.distrusted == {trusted.trusted_on}


def test_every_page_ends_in_a_state_with_its_reason(run):
    visits = run("<p>other", "<title>Just a moment</title><h1>Wait</h1>", reply("", 404), "<div>" * 5000)
    assert [visit.state for visit in visits] == ["empty", "blocked", "failed", "failed"]
    assert all(visit.reason and not visit.rows for visit in visits)
