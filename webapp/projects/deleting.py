from webapp.deleting import delete_in_parts
from webapp.projects.models import Project
from webapp.runs.models import RunPage


def erase(project: Project) -> None:
    """The big tables go first, in parts. The pages' contents are freed by the next tidying of the store."""
    run_pages = RunPage.objects.filter(run__project=project)
    delete_in_parts(project.documents.all())
    for rows in project.facts.all(), project.observations.all(), run_pages, project.snapshots.filter(pinned=False):
        delete_in_parts(rows)
    project.delete()
