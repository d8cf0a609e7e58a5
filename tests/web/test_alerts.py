import pytest
from django.db import transaction

from accounts.models import Role
from extraction.messages import say
from extraction.values.types import Kind, ValueType
from tests.web.fact_base import DATE, NUMBER, TEXT, Collector
from webapp.alerts.notifying import notify
from webapp.alerts.watching import check_rules
from webapp.facts.models import FactBase
from webapp.facts.rebuilding import request_rebuild


class Watched(Collector):
    def __init__(self, project, site, fields, in_row=()):
        super().__init__(project, fields, in_row)
        self.site = site

    def alert(self, kind, amount="", only=""):
        sent = {"kind": kind, "amount": amount, "only": only, "parameter": self.parameters["value"].pk}
        return self.site.post(f"/projects/{self.project.pk}/schedule/alerts/", sent)

    def retype(self, kind, unit=""):
        sent = {"name": "value", "kind": kind, "unit": unit, "accepted": "on"}
        self.site.post(f"/projects/{self.project.pk}/parameters/{self.parameters['value'].pk}/", sent)

    def screen(self):
        return self.site.get(f"/projects/{self.project.pk}/schedule/").text

    def fired(self, pages):
        """The lines of the alerts that this run sets off."""
        notices = self.project.created_by.notices
        notices.all().delete()
        self.run(pages if isinstance(pages, dict) else {"http://site.test/omsk": pages})
        return [str(line) for it in notices.order_by("id") if it.hits for line in it.details]


@pytest.fixture
def city(project, site):
    return Watched(project, site, {"value": NUMBER})


@pytest.fixture
def celsius(project, site):
    return Watched(project, site, {"value": ValueType(Kind.QUANTITY, "°C")})


@pytest.fixture
def table(project, site):
    return Watched(project, site, {"name": TEXT, "value": NUMBER}, in_row=["name", "value"])


def test_a_threshold_fires_on_crossing_and_not_while_the_value_stays_past_it(city):
    city.alert("above", "9")
    fired = [city.fired([(it,)]) for it in ("8", "9", "10", "100", "100", "2", "9,5")]
    assert fired == [[], [], ["Omsk: 9 → 10"], [], [], [], ["Omsk: 2 → 9.5"]]


def test_an_error_page_or_a_blank_neither_fires_nor_rearms(city):
    city.alert("below", "−3,0")
    city.alert("changed", "50%")
    city.alert("new")
    assert city.fired([("−5",)]) == ["Omsk: -5"]
    for rows in ([], [("−5",)], [("",)], [("no data",)], [("−6",)]):
        assert city.fired(rows) == []


def test_a_percentage_counts_up_and_down_from_the_last_known_value(city):
    city.alert("changed", "10")
    fired = [city.fired([(it,)]) for it in ("100", "109", "", "120", "108", "0", "0", "1")]
    assert fired == [[], [], [], ["Omsk: 109 → 120"], ["Omsk: 120 → 108"], ["Omsk: 108 → 0"], [], ["Omsk: 0 → 1"]]


def test_a_reorder_or_a_return_is_not_news_but_a_new_row_is(table):
    for kind in ("above", "changed", "new"):
        table.alert(kind, "50")
    kettle, lamp, iron = ("kettle", "90"), ("lamp", "10"), ("iron", "20")
    assert table.fired([kettle, lamp]) == ["kettle: 90"]
    assert [table.fired(rows) for rows in ([lamp, kettle], [lamp], [kettle, lamp])] == [[], [], []]
    assert table.fired([iron, kettle, lamp]) == ["iron"]


def test_rows_with_no_key_may_swap_places_quietly(project, site):
    numbers = Watched(project, site, {"value": NUMBER}, in_row=["value"])
    numbers.alert("changed", "10")
    assert [numbers.fired(rows) for rows in ([("1",), ("9",)], [("9",), ("1",)])] == [[], []]


def test_a_dated_row_is_compared_with_the_day_before(project, site):
    rates = Watched(project, site, {"code": TEXT, "value": NUMBER, "day": DATE}, in_row=["code", "value"])
    rates.alert("above", "90", only="usd")
    days = [("89", "02.03.2026"), ("91", "03.03.2026"), ("91", "03.03.2026"), ("92", "04.03.2026")]
    fired = [rates.fired([("USD", rate, day), ("EUR", rate, day)]) for rate, day in days]
    assert fired == [[], ["USD, 2026-03-03: 89 → 91"], [], []]


def test_many_rows_make_one_notice_and_a_run_is_reported_once(table, project, owner):
    table.alert("above", "0")
    lines = table.fired([(f"good {it}", "1") for it in range(25)])
    check_rules(project.runs.get())
    assert (len(lines), lines[-1], len(owner.notices.get().hits)) == (21, "More rows: 5", 25)


def test_words_find_a_row_in_any_form_and_a_rule_that_cannot_fire_is_refused(table, project):
    table.run({"http://site.test/": [("Погода в Москве", "1"), ("Погода в Омске", "1")]})
    for wrong in (("above", "warm"), ("above", "NaN"), ("below", ""), ("changed", "0"), ("above", "5", "Моксва")):
        assert "notice bad" in table.alert(*wrong).text
    assert not project.rules.exists()
    table.alert("above", "5", "Москва")
    assert table.fired({"http://site.test/": [("Погода в Москве", "7"), ("Погода в Омске", "7")]}) == [
        "Погода в Москве: 1 → 7"
    ]


def test_the_inbox_shows_scraped_text_as_text_and_the_bell_counts_the_unread(table, site):
    table.alert("above", "0")
    table.fired([("<b>{{ 7|add:7 }} %(name)s", "1")])
    assert '<span class="badge bad">1</span>' in site.get("/").text
    assert "&lt;b&gt;{{ 7|add:7 }} %(name)s: 1" in site.get("/inbox/").text
    assert "badge bad" not in site.get("/").text


def test_someone_who_left_hears_nothing_and_sees_no_old_notices(project, outsider, client_of):
    membership = project.workspace.memberships.create(user=outsider, role=Role.EDITOR)
    city = Watched(project, client_of(outsider), {"value": NUMBER})
    city.alert("changed", "1")
    for value in "12":
        city.fired([(value,)])
    assert "Omsk" in city.site.get("/inbox/").text
    membership.delete()
    city.fired([("3",)])
    notify(project, say("New rows"), "/", to=[outsider])
    assert outsider.notices.count() == 1
    assert "Omsk" not in city.site.get("/inbox/").text


def test_the_form_offers_only_what_the_project_can_be_watched_for(project, site):
    address = f"/projects/{project.pk}/schedule/"
    assert "Alert me" not in site.get(address).text
    Collector(project, {"headline": TEXT})
    screen = site.get(address).text
    assert ('name="parameter"' in screen, 'name="kind" value="new"' in screen) == (False, True)
    site.post(f"{address}alerts/", {"kind": "new"})
    assert project.rules.get().kind == "new"


def test_runs_that_end_while_history_is_rebuilt_set_their_alerts_off_afterwards(work, city, project, owner):
    city.alert("above", "9")
    city.fired([("1",)])
    with transaction.atomic():
        request_rebuild(FactBase.locked(project.pk))
    assert [city.fired([(it,)]) for it in ("10", "2", "11")] == [[], [], []]
    work()
    assert [str(it.details[0]) for it in owner.notices.order_by("id")] == ["Omsk: 1 → 10", "Omsk: 2 → 11"]
    assert city.fired([("12",)]) == []


@pytest.mark.parametrize("detour", [[], [("text", "")], [("quantity", "")], [("quantity", "кг")]])
def test_a_threshold_keeps_its_meaning_in_a_new_unit(work, celsius, detour):
    celsius.alert("above", "30")
    celsius.alert("changed", "20")
    for kind, unit in (*detour, ("quantity", "°F")):
        celsius.retype(kind, unit)
    work()
    assert all(it in celsius.screen() for it in ("is above 86 °F", "by at least 20%"))
    assert [celsius.fired([(it,)]) for it in ("20 °C", "35 °C")] == [[], ["Omsk: 68 → 95"] * 2]


@pytest.mark.parametrize(
    ("text", "unit", "threshold"), [("20", "°F", "30 °F"), ("20", "кг", "30 кг"), ("+20 °C", "°F", "86 °F")]
)
def test_a_threshold_only_takes_the_new_caption_where_the_values_do(work, celsius, text, unit, threshold):
    celsius.alert("above", "30")
    celsius.fired([(text,)])
    celsius.retype("quantity", unit)
    assert f"is above {threshold}" in celsius.screen()


def test_a_threshold_with_no_unit_takes_the_first_that_its_parameter_gets(work, city):
    city.alert("above", "2")
    for unit in ("кг", "г"):
        city.retype("quantity", unit)
    assert "is above 2000 г" in city.screen().replace("2,000", "2000")


@pytest.mark.parametrize(("kind", "unit"), [("text", ""), ("quantity", "кг")])
def test_an_alert_that_its_parameter_no_longer_fits_waits_and_its_maker_is_told_once(work, celsius, owner, kind, unit):
    celsius.alert("above", "30")
    for _ in range(2):
        celsius.retype(kind, unit)
    assert [str(it.details[0]) for it in owner.notices.all()] == ["“value” is above 30 °C"]
    assert "no longer fits" in celsius.screen()
    assert celsius.fired([("40",)]) == []
    celsius.retype("quantity", "°C")
    work()
    assert "no longer fits" not in celsius.screen()
    assert [celsius.fired([(it,)]) for it in ("20", "35")] == [[], ["Omsk: 20 → 35"]]


def test_an_alert_goes_along_when_its_parameter_is_merged(celsius, project, site):
    twin = project.parameters.create(name="heat", kind="quantity", unit="°F")
    site.post(f"/projects/{project.pk}/schedule/alerts/", {"kind": "above", "amount": "86", "parameter": twin.pk})
    site.post(f"/projects/{project.pk}/parameters/{twin.pk}/merge/", {"target": celsius.parameters["value"].pk})
    assert "“value” is above 30 °C" in celsius.screen()
