from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from django.utils.datastructures import MultiValueDict

from extraction.specs.format import FORMAT, Spec
from tests.teaching import field, teach
from webapp.pages.box import BoxForm, grant
from webapp.runs.starting import start_run

SITE = "https://bank.example/"


@pytest.fixture
def on_day(monkeypatch):
    """It is already the next day in Moscow."""
    return lambda day: monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 3, day - 1, 22, tzinfo=UTC))


@pytest.fixture
def add(work, project, owner, on_day):
    def added(*ranges, as_file=False):
        on_day(10)
        text = "\n".join(f"{SITE}{{{it}:%d}}" for it in ranges)
        given = ({}, {"files": [SimpleUploadedFile("list.txt", text.encode())]}) if as_file else ({"text": text}, {})
        with timezone.override("Europe/Moscow"):
            box = BoxForm(owner, given[0], MultiValueDict(given[1]))
            assert box.is_valid(), box.errors
            grant(project, box.wish)
        project.pages.update(page_class=teach(project, Spec(FORMAT, (field("rate", "//b"),))), state="listed")

    return added


def days_read(project):
    run = start_run(project)
    project.runs.update(state="cancelled", finished_at=timezone.now())
    return sorted(int(url.removeprefix(SITE)) for url in run.pages.values_list("url", flat=True))


@pytest.mark.parametrize("as_file", [False, True])
@pytest.mark.parametrize(
    ("ranges", "first", "later"),
    [
        (["today"], [10], [12]),
        (["today-2..today"], [8, 9, 10], [10, 11, 12]),
        (["2027-03-09..сегодня"], [9, 10], [9, 10, 11, 12]),
        (["today-2", "today"], [8, 10], [10, 12]),
        (["2027-03-09..2027-03-10"], [9, 10], [9, 10]),
    ],
)
def test_a_run_reads_the_days_that_the_range_means_today(project, add, on_day, as_file, ranges, first, later):
    add(*ranges, as_file=as_file)
    assert days_read(project) == first
    on_day(12)
    assert days_read(project) == later


def test_a_dropped_day_stays_dropped_and_dropping_all_stops_the_range(project, add, on_day):
    add("today-2..today", "2027-03-01..2027-03-01")
    project.pages.filter(url=f"{SITE}10").update(kept=False)
    on_day(11)
    assert days_read(project) == [1, 9, 11]
    project.pages.exclude(url=f"{SITE}01").update(kept=False)
    on_day(12)
    assert days_read(project) == [1]
