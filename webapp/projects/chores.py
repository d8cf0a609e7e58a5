from webapp.clock import every
from webapp.projects.deleting import erasing_job_id, queue_erasing
from webapp.projects.models import Project
from webapp.queues import is_alive


@every(60)
def resume_erasing() -> None:
    for project_id in Project.objects.filter(is_discarded=True).values_list("pk", flat=True):
        if not is_alive("runs", erasing_job_id(project_id)):
            queue_erasing(project_id)
