from webapp.clock import every
from webapp.queues import wake_once
from webapp.reading.jobs import catch_up
from webapp.reading.models import Shelf
from webapp.tasks.models import Task


@every(1)
def queue_reading() -> None:
    """What a person is waiting for in a project comes before its reading."""
    busy = Task.objects.filter(state=Task.State.OPEN, queue="interactive").values("project")
    for project_id in Shelf.objects.filter(changes__gt=0).exclude(project__in=busy).values_list("pk", flat=True):
        wake_once("runs", catch_up, project_id)
