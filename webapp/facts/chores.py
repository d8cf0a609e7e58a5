from django.db import transaction

from webapp.clock import every
from webapp.facts.importing import is_abandoned, remove_unfinished, unfinished_files
from webapp.facts.models import FactBase
from webapp.facts.rebuilding import rebuild, request_rebuild
from webapp.queues import wake_once
from webapp.tasks.jobs import tasks_doing
from webapp.tasks.models import Task


@every(30)
def resume_rebuilds() -> None:
    """New rows wait for the rebuild, so one that was stopped has to begin again."""
    for project_id in FactBase.objects.filter(stale=True).values_list("pk", flat=True):
        with transaction.atomic():
            base = FactBase.locked(project_id)
            if base.stale and not tasks_doing(rebuild, base.project).filter(state=Task.State.OPEN).exists():
                request_rebuild(base)


@every(5)
def clear_abandoned_imports() -> None:
    for file in filter(is_abandoned, unfinished_files()):
        wake_once("interactive", remove_unfinished, file.pk)
