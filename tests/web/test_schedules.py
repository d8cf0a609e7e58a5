from datetime import UTC, datetime, time, timedelta
from itertools import islice, pairwise

import pytest
from django.db import connection
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import Role
from extraction.specs.format import FORMAT, Spec
from tests.teaching import field, teach
from webapp.projects.models import Project
from webapp.runs.control import pause_run
from webapp.runs.models import Shift
from webapp.runs.starting import start_run
from webapp.samples import site_url
from webapp.schedules.chores import clear_the_way, start_due_runs
from webapp.schedules.jobs import explore_if_due
from webapp.schedules.models import Schedule, set_schedule
from webapp.schedules.timed import serve_due
from webapp.schedules.timing import Repeat, Timing

TITLE = Spec(FORMAT, (field("name", "//h1"),))
NINE = datetime(2026, 3, 2, 9, tzinfo=UTC)
SPRING, AUTUMN = datetime(2026, 3, 28, 12, tzinfo=UTC), datetime(2026, 10, 24, 12, tzinfo=UTC)
HOUR, MINUTE = timedelta(hours=1), timedelta(minutes=1)


@pytest.fixture
def at(monkeypatch):
    """Stops the site's clock."""

    def stop(moment):
        monkeypatch.setattr(timezone, "now", lambda: moment)

    return stop


def scheduled(project, timing=None):
    teach(project, TITLE, ["http://site.test/"])
    return set_schedule(project, timing or Timing())


def end_runs(project):
    project.runs.filter(finished_at=None).update(state="finished", finished_at=timezone.now())
    Shift.objects.filter(run__project=project).delete()


def slots_run(project):
    return list(project.runs.order_by("id").values_list("scheduled_for", flat=True))


@pytest.mark.parametrize(
    ("start", "timing", "hours"),
    [
        (SPRING, Timing(Repeat.DAILY, "Europe/Berlin", at=time(2, 30)), [13, 36.5]),
        (AUTUMN, Timing(Repeat.DAILY, "Europe/Berlin", at=time(2, 30)), [12.5, 37.5]),
        (SPRING, Timing(Repeat.HOURLY, "Europe/Berlin"), range(1, 41)),
        (AUTUMN, Timing(Repeat.HOURLY, "Europe/Berlin"), range(1, 41)),
    ],
)
def test_each_slot_gives_one_run_across_both_changes_of_the_clocks(project, at, start, timing, hours):
    at(start)
    scheduled(project, timing)
    for half_hours in range(81):
        at(start + half_hours * HOUR / 2)
        for _clock in range(2):
            start_due_runs()
            end_runs(project)
    assert slots_run(project) == [start + it * HOUR for it in hours]
    assert not project.gaps.exists()


@given(
    st.sampled_from(["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"]),
    st.sampled_from(["0 * * * *", "*/20 * * * *", "0,30 0-3 * * *", "15 2 * * *"]),
    st.sampled_from([SPRING, AUTUMN, datetime(2026, 4, 4, 1, tzinfo=UTC), datetime(2026, 10, 3, 5, tzinfo=UTC)]),
)
def test_a_restart_at_any_slot_goes_on_with_the_same_slots(zone, line, start):
    timing = Timing(Repeat.CRON, zone, cron=line)
    for slot, following in pairwise(islice(timing.slots(start), 50)):
        assert slot < following == next(timing.slots(slot))


def test_any_number_of_minutes_gives_even_steps():
    slots = islice(Timing(Repeat.MINUTES, "Europe/Berlin", minutes=45).slots(AUTUMN), 40)
    assert {later - slot for slot, later in pairwise(slots)} == {45 * MINUTE}


def test_a_second_scheduler_that_saw_the_same_slots_finds_them_taken(project, owner, at):
    at(NINE)
    other = Project.objects.create(workspace=owner.own_workspace)
    for it in (project, other):
        scheduled(it)
    at(NINE + HOUR)
    served = []

    def with_a_rival(schedule, due):
        served.append(schedule.pk)
        serve_due(Schedule.objects.all(), lambda rival, _: served.append(rival.pk))

    serve_due(Schedule.objects.all(), with_a_rival)
    assert sorted(served) == [project.pk, other.pk]


def test_downtime_gives_one_catch_up_run_and_a_visible_gap(project, site, at):
    at(NINE)
    scheduled(project)
    at(NINE + 5 * HOUR + 20 * MINUTE)
    for _ in range(3):
        start_due_runs()
        end_runs(project)
    assert slots_run(project) == [NINE + 5 * HOUR]
    assert list(project.gaps.values_list("first", "last")) == [(NINE + HOUR, NINE + 4 * HOUR)]
    site.force_login(project.created_by, backend="django.contrib.auth.backends.ModelBackend")
    screen = site.get(f"/projects/{project.pk}/schedule/", headers={"Accept-Language": "en"}).text
    assert "4 runs missed" in screen
    assert "Gid was not running" in screen


def test_a_slot_waits_for_the_run_that_is_going(project, at):
    at(NINE)
    scheduled(project)
    start_run(project)
    project.runs.update(started_at=NINE)
    at(NINE + 2 * HOUR)
    start_due_runs()
    assert slots_run(project) == [None]
    end_runs(project)
    start_due_runs()
    assert slots_run(project) == [None, NINE + 2 * HOUR]
    assert list(project.gaps.values_list("count", "was_busy")) == [(1, True)]
    assert project.runs.first().shifts.get().queue == "scheduled"


@pytest.mark.parametrize("stored", ['{"zone": "Mars/Olympus"}', '{"repeat": "cron", "cron": "99 * * * *"}', "{oops"])
def test_a_bad_stored_schedule_is_switched_off_and_stops_no_other(project, owner, at, stored):
    at(NINE)
    broken = Project.objects.create(workspace=owner.own_workspace)
    scheduled(broken)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE schedules_schedule SET timing = %s", [stored])
    scheduled(project)
    at(NINE + HOUR)
    start_due_runs()
    assert (slots_run(broken), slots_run(project)) == ([], [NINE + HOUR])
    assert "Set it again" in str(Schedule.objects.get(project=broken).problem)


def test_a_fault_keeps_the_slot_and_a_refusal_spends_it(project, at):
    at(NINE)
    set_schedule(project, Timing())
    at(NINE + HOUR)
    serve_due(Schedule.objects.all(), lambda *_: 1 / 0)
    assert Schedule.objects.get().next_at == NINE + HOUR
    start_due_runs()
    assert Schedule.objects.get().next_at == NINE + 2 * HOUR
    assert "no spec" in str(Schedule.objects.get().problem)


@pytest.mark.parametrize(
    "sent",
    [
        {"repeat": "hourly", "zone": "Mars/Olympus"},
        {"repeat": "minutes", "minutes": "0"},
        {"repeat": "daily", "at": "25:00"},
        {"repeat": "weekdays"},
        *({"repeat": "cron", "cron": it} for it in ("", "often", "* * * * * *", "0 0 30 2 *", "0 0 */30 2 1#3")),
    ],
)
def test_an_invalid_schedule_is_refused_in_the_form(project, site, sent):
    assert "notice bad" in site.post(f"/projects/{project.pk}/schedule/", sent).text
    assert not Schedule.objects.exists()


def test_the_next_three_runs_are_shown_in_the_chosen_zone(site, at):
    at(datetime(2026, 3, 5, 16, tzinfo=UTC))
    asked = {"repeat": "weekdays", "at": "18:30", "zone": "Europe/Moscow", "minutes": "hidden, so ignored"}
    shown = site.get("/next-slots/", asked, headers={"Accept-Language": "en"}).text
    assert all(f"{day} March, 18:30" in shown for day in ("Fri, 6", "Mon, 9", "Tue, 10"))


def test_the_short_menu_takes_the_users_zone_and_a_viewer_changes_nothing(project, owner, outsider, site, client_of):
    owner.time_zone = "Europe/Moscow"
    owner.save()
    project.workspace.memberships.create(user=outsider, role=Role.VIEWER)
    address, viewer = f"/projects/{project.pk}/schedule/", client_of(outsider)
    site.post(f"{address}timing/", {"repeat": "weekdays", "at": "18:30"})
    assert viewer.post(address, {"repeat": "off"}).status_code == 403
    assert "18:30" in viewer.get(address).text
    assert Schedule.objects.get().next_at.time() == time(15, 30)
    site.post(address, {"repeat": "off"})
    assert Schedule.objects.get().next_at is None


def test_new_pages_join_by_themselves_but_new_sites_are_only_proposed(
    work, site, project, samples, settings, monkeypatch
):
    settings.SAMPLES_PORT = samples
    monkeypatch.setattr("webapp.schedules.jobs.NEW_PAGES_A_DAY", 2)
    monkeypatch.setattr("webapp.pages.growing.SAMPLE_SIZE", 1)
    site.post(f"/projects/{project.pk}/pages/", {"text": site_url("weather", samples) + "pogoda/omsk/"})
    work()
    page_class = teach(project, TITLE, page_class=project.classes.get())
    Project.objects.update(query="погода в Москве", engines=["samples"])
    set_schedule(project, Timing(), finds_pages=True, proposes_sites=True)
    for _ in range(2):
        explore_if_due(Schedule.objects.get())
        work()
    assert page_class.run_pages().count() == project.pages.count() == 3
    assert not project.tasks.exists()
    proposed = project.proposed_sites.get(site__startswith="meteo")
    assert project.created_by.notices.count() == 1
    site.post(f"/projects/{project.pk}/schedule/sites/{proposed.pk}/", {"take": ""})
    assert project.pages.filter(url=proposed.url).exists()


def test_a_paused_run_gives_way_to_the_schedule_after_an_hour_and_says_so(work, project, owner, site, at):
    at(NINE - 10 * MINUTE)
    scheduled(project)
    pause_run(paused := start_run(project))
    assert "If it is still paused at 2026-03-02 09:50" in site.get(paused.get_absolute_url()).text
    for moment, states in (NINE + 49 * MINUTE, ["paused"]), (NINE + 50 * MINUTE, ["running", "cancelled"]):
        at(moment)
        for step in clear_the_way, clear_the_way, work, start_due_runs:
            step()
        assert [run.state for run in project.runs.all()] == states
    assert "stayed paused" in str(owner.notices.get().message)


def test_a_paused_run_that_holds_up_no_slot_stays_paused(work, project, at):
    at(NINE)
    scheduled(project, Timing(Repeat.DAILY, at=time(20)))
    pause_run(start_run(project))
    at(NINE + 10 * HOUR)
    clear_the_way()
    assert project.runs.get().state == "paused"
