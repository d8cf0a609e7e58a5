"""What follows a run, when its worker dies on the way."""

from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from extraction.pages.page import Page
from extraction.specs.format import FORMAT, Spec
from tests.teaching import MONEY, field, teach
from webapp.runs.announcing import MOST_ATTEMPTS
from webapp.runs.chores import revive_runs
from webapp.runs.models import Shift
from webapp.runs.starting import start_run
from webapp.snapshots.store import store_pages

STEPS = [
    "webapp.facts.receivers.mark_gone",
    "webapp.repairs.jobs.mend",
    "webapp.health.keeping.yield_of",
    "webapp.alerts.watching.notify",
    "webapp.runs.announcing.dismiss",
]


class Killed(BaseException):
    """No handler of the worker's sees it, as with a real SIGKILL."""


@pytest.fixture
def show(work, project, owner):
    """Puts a price on the project's one page, which has an alert on prices above 5."""
    page_class = teach(project, Spec(FORMAT, (field("price", "//b", type=MONEY),)))
    project.rules.create(user=owner, kind="above", parameter=project.parameters.get(), amount=5)

    def shown(price):
        [snapshot] = store_pages(project, [Page(f"<b>{price} ₽</b>")], pinned=True)
        project.pages.update_or_create(key="0", page_class=page_class, state="ready", defaults={"snapshot": snapshot})

    return shown


@pytest.fixture
def die_in(work, monkeypatch):
    def die(step, fault=Killed):
        def strike(*_, **__):
            raise fault

        with monkeypatch.context() as patch:
            patch.setattr(step, strike)
            with pytest.raises(fault):
                work()

    return die


def revive():
    Shift.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    revive_runs()


@pytest.mark.parametrize(("step", "fault"), [*((step, Killed) for step in STEPS), (STEPS[3], OperationalError)])
def test_whatever_step_is_struck_each_is_done_and_the_alert_comes_once(work, show, die_in, project, owner, step, fault):
    show(9)
    start_run(project)
    die_in(step, fault)
    revive()
    work()
    run = project.runs.get()
    assert (run.announced, run.verdict.state, Shift.objects.count(), project.tasks.count()) == (True, "ok", 0, 0)
    assert [[hit.value for hit in it.hits] for it in owner.notices.all()] == [[9]]


def test_the_next_run_waits_so_that_it_hides_no_alert(work, show, die_in, project, owner):
    show(9)
    start_run(project)
    die_in(STEPS[0])
    show(1)
    start_run(project)
    work()
    assert project.runs.first().row_count == 0
    revive()
    work()
    assert (project.runs.first().row_count, owner.notices.count()) == (1, 1)


def test_a_step_that_kills_every_worker_is_given_up_in_plain_sight(work, show, die_in, project, site):
    show(9)
    run = start_run(project)
    for _ in range(MOST_ATTEMPTS):
        die_in(STEPS[2])
        revive()
    work()
    assert not Shift.objects.exists()
    assert "its alerts may be missing" in site.get(run.get_absolute_url()).text
