"""The one way that a run begins."""

from datetime import datetime

from django.db import transaction

from accounts.models import User
from extraction.messages import GidError, say
from webapp.administration.limits import most_pages, require_free_run
from webapp.bulk import chunks
from webapp.pages.moving import move_on
from webapp.projects.models import Project
from webapp.runs.models import Run
from webapp.runs.staffing import hire
from webapp.runs.table import add_first_pages


class RunGoingError(GidError):
    """Runs of a project never overlap."""


@transaction.atomic
def start_run(
    project: Project, user: User | None = None, *, scheduled_for: datetime | None = None, on_stored_pages: bool = False
) -> Run:
    """`on_stored_pages` applies the current specs to the snapshots of the latest run, and fetches nothing."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    latest = project.runs.first()
    if latest and latest.is_going:
        raise RunGoingError(say("A run of this project is already going. Wait for it, or cancel it."))
    versions = {it: it.spec_version_id for it in project.classes.all() if it.spec_version_id}
    if not versions:
        raise GidError(say("There is no spec to run yet. Mark a page first."))
    previous = project.runs.filter(on_stored_pages=False).exclude(extracted=0, empty=0).first()
    if on_stored_pages and previous is None:
        raise GidError(say("No pages are stored yet. Start an ordinary run first."))
    require_free_run(project)
    if not on_stored_pages:
        move_on(project)
    run = project.runs.create(
        number=latest.number + 1 if latest else 1,
        started_by=user,
        scheduled_for=scheduled_for,
        on_stored_pages=on_stored_pages,
        previous=previous,
    )
    for page_class, version_id in versions.items():
        part = run.parts.create(spec_version_id=version_id)
        for some in chunks(page_class.run_pages().values_list("url", "key", "snapshot_id").iterator()):
            add_first_pages(part, some)
            run.pending += len(some)
    if not run.pending:
        raise GidError(say("The marked classes have no pages. Keep or add some on the Pages screen."))
    if run.pending > (limit := most_pages(project)):
        raise GidError(say("A run takes up to %(limit)s pages. Split the project.", limit=limit))
    run.save()
    hire(run)
    return run
