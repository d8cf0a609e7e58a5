import json
import random
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from extraction.values.types import Kind, ValueType
from tests.web.fact_base import DATE, NUMBER, TEXT, Collector
from webapp.charts.axes import time_axis, value_axis
from webapp.facts import series
from webapp.facts.models import FactBase
from webapp.projects.models import Project

OMSK, TVER = "https://weather.example/omsk", "https://weather.example/tver"


@pytest.fixture
def weather(project):
    return Collector(project, {"Air": ValueType(Kind.QUANTITY, "°C")})


def drawn(site, project, **asked):
    """By the lines' names: how many unbroken parts each has, and its values."""
    root = html.fromstring(site.get(f"/projects/{project.pk}/facts/chart/", asked).text)
    names, paths = root.xpath("//ul[@class='legend']//@title"), root.xpath("//g/path[1]/@d")
    values = [[value for _, value in line] for line in json.loads(root.get_element_by_id("points").text)]
    return {name: (path.count("M"), own) for name, path, own in zip(names, paths, values, strict=True)}


def test_a_failed_page_a_blank_and_a_missed_run_are_gaps(site, weather, project):
    for hour, omsk, tver in [(0, "1", "5"), (1, None, "5"), (2, "2", "?"), (3, "3", "6"), (4, "3", "6"), (9, "4", "7")]:
        weather.run({TVER: [(tver,)], OMSK: [(omsk,)] if omsk else 500}, hour=hour)
    assert drawn(site, project)["Tver"] == (3, ["5", "5", None, "6", "6", "7"])
    assert drawn(site, project, search="OMSK") == {"Omsk": (3, ["1", "2", "3", "3", "4"])}


def test_a_dated_key_is_drawn_by_its_dates_with_the_corrected_figure(site, project):
    rates = Collector(project, {"code": TEXT, "rate": NUMBER, "day": DATE}, in_row=["code", "rate"])
    for rate, day in ("90", "05.03.2026"), ("91", "06.03.2026"), ("91,5", "06.03.2026"), ("91,5", "06.03.2026"):
        rates.run({"https://bank.example/": [("USD", rate, day), ("EUR", "100", day)]})
    assert drawn(site, project, search="usd") == {"USD": (1, ["90", "91.5"])}


def test_a_long_line_is_thinned_evenly_and_a_short_period_is_whole(weather, project, monkeypatch):
    monkeypatch.setattr(series, "MOST_POINTS", 5)
    for hour in range(20):
        weather.run({OMSK: [(str(hour),)]})
    base, air = FactBase.of(project), weather.parameters["Air"].pk
    [line] = series.line_ids(base, air)
    thinned, whole = series.series(base, air, line), series.series(base, air, line, timedelta(hours=2))
    assert (thinned.is_thinned, [value for _, value in thinned.points]) == (True, [3, 7, 11, 15, 19])
    assert (whole.is_thinned, [value for _, value in whole.points]) == (False, [17, 18, 19])


def test_axes_hold_all_their_values_with_a_few_ticks():
    chance = random.Random(2)
    for _ in range(300):
        values = [Decimal(chance.randint(-999, 999)).scaleb(chance.randint(-6, 9)) for _ in range(chance.randint(1, 3))]
        moments = [1_800_000_000_000 - chance.randrange(10 ** chance.randint(0, 13)) for _ in values]
        for axis, own in (value_axis(values), values), (time_axis(moments, by_day=chance.random() < 0.5), moments):
            assert all(0 <= round(axis.scale.percent(it), 6) <= 100 for it in own)
            assert 1 <= len(axis.ticks) <= 8


def test_the_dashboard_draws_sparklines_with_no_further_queries(site, owner):
    queries = []
    for count in range(1, 4):
        weather = Collector(Project.objects.create(workspace=owner.own_workspace, name=count), {"Air": NUMBER})
        for air in "1", "−7":
            weather.run({OMSK: [(air,)]})
        with CaptureQueriesContext(connection) as made:
            root = html.fromstring(site.get("/").text)
        queries.append(len(made))
        assert [it.strip() for it in root.xpath("//a[contains(@class, 'sparkline')]/b/text()")] == ["-7"] * count
    assert queries[1] == queries[2]
