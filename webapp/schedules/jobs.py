"""What a schedule repeats besides runs: looking for new pages of the marked classes, and for new sites."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from extraction.messages import Message, say
from extraction.pages.page import site_of
from webapp.alerts.notifying import notify
from webapp.pages.engines import search_hits
from webapp.pages.growing import grow_class
from webapp.projects.models import Project
from webapp.schedules.models import ProposedSite, Schedule
from webapp.tasks.jobs import start_task, tasks_doing
from webapp.tasks.models import Task

REST = timedelta(hours=22)  # short of a day, so that a daily schedule explores each time
NEW_PAGES_A_DAY = 200  # of each class


def explore_if_due(schedule: Schedule) -> None:
    """On the queue of bulk runs, where it delays no schedule. What it adds joins the next run."""
    now, project = timezone.now(), schedule.project
    is_rested = schedule.explored_at is None or schedule.explored_at < now - REST
    if not (is_rested and (schedule.finds_pages or schedule.proposes_sites)):
        return
    earlier = tasks_doing(explore, project)
    earlier.exclude(state=Task.State.OPEN).delete()
    if not earlier.exists():
        start_task(project, say("Looking for new pages…"), explore, "runs")
        Schedule.objects.filter(pk=schedule.pk).update(explored_at=now)


def explore(task: Task) -> None:
    project = task.project
    schedule = Schedule.of(project)
    if schedule.finds_pages:
        for page_class in project.classes.filter(spec_version__isnull=False):
            if page_class.run_pages().exclude(url="").exists():
                grow_class(task, page_class.pk, NEW_PAGES_A_DAY)
    if schedule.proposes_sites and project.query:
        _propose_sites(project)
    task.notes.clear()  # nobody is waiting to read them


def _propose_sites(project: Project) -> None:
    known = {site_of(url) for url in project.pages.values_list("url", flat=True).iterator()}
    found: list[ProposedSite] = []
    for hit in search_hits(project, project.query, notes=[]):
        if (site := site_of(hit.url)) not in known:
            details = {"url": hit.url, "title": hit.title}
            proposed, is_new = project.proposed_sites.get_or_create(site=site[:300], defaults=details)
            if is_new:
                found.append(proposed)
    if found:
        lines = [Message("%(text)s", {"text": f"{it.site}: {it.title}"}) for it in found]
        notify(project, say("The query finds new sites"), reverse("schedule", args=[project.pk]), lines)
