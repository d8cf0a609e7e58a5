from webapp.clock import every
from webapp.projects.deleting import queue_erasing
from webapp.projects.models import Project


@every(60)
def resume_erasing() -> None:
    for project_id in Project.objects.filter(is_discarded=True).values_list("pk", flat=True):
        queue_erasing(project_id)
