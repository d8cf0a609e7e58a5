from webapp.clock import every
from webapp.queues import is_alive, wake
from webapp.reading.jobs import catch_up
from webapp.reading.models import Shelf
from webapp.tasks.models import Task


@every(1)
def queue_reading() -> None:
    """What a person is waiting for in a project comes before its reading."""
    busy = Task.objects.filter(state=Task.State.OPEN, queue="interactive").values("project")
    for project_id in Shelf.objects.filter(changes__gt=0).exclude(project__in=busy).values_list("pk", flat=True):
        if not is_alive("runs", job_id := f"reading-{project_id}"):
            wake("runs", catch_up, project_id, job_id=job_id)
