from accounts.models import User, Workspace
from extraction.messages import GidError
from webapp.pages.box import Wish, grant
from webapp.projects.models import Project


def create_project(workspace: Workspace, user: User, name: str, wish: Wish) -> Project:
    """If its pages are refused, no project is left behind."""
    project = Project.objects.create(workspace=workspace, created_by=user, name=name)
    try:
        if wish.query or wish.urls or wish.files:
            grant(project, wish)
    except GidError:
        project.delete()
        raise
    return project
