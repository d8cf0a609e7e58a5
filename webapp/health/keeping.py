"""Verdicts are recorded here, and the owners told: once when something breaks, and once when all is well again."""

from django.db import transaction
from django.urls import reverse

from extraction.messages import Message, say
from webapp.alerts.notifying import notify
from webapp.health.judging import FAILED, RUNS_TO_RISE, Trouble, lost_pages, raised, troubles_of, unread, yield_of
from webapp.health.models import Health, State, Verdict
from webapp.health.standing import stall_of
from webapp.projects.models import Project
from webapp.runs.models import Run

STALLED = "stalled"


def judge(run: Run, **kwargs: object) -> None:
    """A cancelled run says nothing about the site. One that led to a repair is judged by the run that redoes it."""
    run = Run.objects.get(pk=run.pk)  # a repair may just have taken rows back
    if run.state != Run.State.FINISHED or run.repairs.filter(rerun__isnull=False).exists():
        return
    gave = yield_of(run)
    with transaction.atomic():
        health = Health.locked(run.project_id)
        if health.verdict_id and health.verdict_id > run.pk:
            return
        health.lost = lost_pages(run, health)
        troubles = troubles_of(run, gave, health)
        state = State.FAILED if troubles and troubles[0].topic == FAILED else State.PARTIAL if troubles else State.OK
        found = {"state": state, "reasons": [it.reason for it in troubles], "gave": gave}
        health.verdict = Verdict.objects.update_or_create(run=run, defaults=found)[0]
        if state != State.FAILED:
            recent = Verdict.objects.filter(run__project=run.project_id).order_by("-run_id")[:RUNS_TO_RISE]
            health.usual = raised(health.usual, [it.gave for it in recent])
        _tell(health, health.verdict, troubles)
        health.save()


def _tell(health: Health, verdict: Verdict, troubles: list[Trouble]) -> None:
    project, link = health.project, verdict.run.get_absolute_url()
    topics = {it.topic for it in troubles if it.is_alarming}
    if verdict.state == State.FAILED:
        if FAILED in topics - health.told:
            notify(project, say("Collecting has broken"), link, verdict.reasons)
        health.told |= topics & {FAILED}  # a failed run hides whether the lesser troubles are still there
        return
    if STALLED in health.told and stall_of(project):  # every run takes longer than the schedule allows
        topics.add(STALLED)
    if topics - health.told:
        notify(project, say("Some facts are missing"), link, verdict.reasons)
    elif (health.told and not topics) or (health.told - topics) & {FAILED, STALLED}:
        notify(project, say("Collecting works again"), link, verdict.reasons)
    health.told = frozenset(topics)


@transaction.atomic
def report_stall(project: Project, reason: Message) -> None:
    health = Health.locked(project.pk)
    if STALLED not in health.told:
        health.told |= {STALLED}
        health.save()
        notify(project, say("The schedule is not being kept"), reverse("runs", args=[project.pk]), [reason])


@transaction.atomic
def accept_as_usual(project: Project) -> None:
    """From now on, runs are judged against the latest one."""
    health = Health.locked(project.pk)
    verdict = health.verdict
    if verdict is None or not verdict.gave.rows:
        return
    health.usual, health.lost, health.told = verdict.gave, {}, health.told & {STALLED}
    health.excused = frozenset(unread(verdict.run).values_list("key", flat=True))
    health.save()
    verdict.state, verdict.reasons = State.OK, []
    verdict.save()
