"""A big project takes long to erase, so it is first put out of everybody's reach, and then left to a worker."""

from django.db import transaction

from accounts.models import Workspace
from webapp.deleting import delete_in_parts
from webapp.feeds.models import Feed
from webapp.projects.models import Project
from webapp.queues import wake_once
from webapp.runs.models import Run, RunPage, Shift
from webapp.schedules.models import Schedule
from webapp.scout.models import ScoutPage

ERASING_SECONDS = 6 * 3600


@transaction.atomic
def discard(project: Project) -> None:
    """Every access goes by membership, so it moves to a workspace with no members. As after `delete`, it has no id."""
    Project.objects.filter(pk=project.pk).update(workspace=Workspace.objects.create(), is_discarded=True)
    for run_id in Shift.objects.filter(run__project=project).values_list("run", flat=True):
        Run.locked(run_id).shifts.all().delete()
    for work in Schedule.objects, Feed.objects, project.tasks:
        work.filter(project=project).delete()
    for mentions in project.events, ScoutPage.objects:
        mentions.filter(project=project).update(project=None)
    queue_erasing(project.pk)
    project.pk = None


def queue_erasing(project_id: int) -> None:
    wake_once("runs", erase, project_id, timeout=ERASING_SECONDS)


def erase(project_id: int) -> None:
    """The big tables go first, in parts. The pages' contents are freed by the next tidying of the store."""
    project = Project.objects.filter(pk=project_id, is_discarded=True).first()
    if project is None:
        return
    run_pages = RunPage.objects.filter(run__project=project)
    delete_in_parts(project.documents.all())
    for rows in project.facts.all(), project.observations.all(), run_pages, project.snapshots.filter(pinned=False):
        delete_in_parts(rows)
    project.workspace.delete()
