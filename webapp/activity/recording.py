from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from accounts.models import User, Workspace
from extraction.messages import Message
from webapp.projects.models import Project

ONE_SITTING = timedelta(minutes=15)


def record(workspace: Workspace, user: User | None, sentence: Message, project: Project | None = None) -> None:
    """With no user it is Gid's own doing. The same thing done again in one sitting stays one line."""
    now, project_id = timezone.now(), project.pk if project else None
    last = workspace.events.first()
    is_same = last and (last.user, last.project_id, last.sentence) == (user, project_id, sentence)
    if last and is_same and now - last.at < ONE_SITTING:
        workspace.events.filter(pk=last.pk).update(times=F("times") + 1, at=now)
        return
    name = project.name if project else ""
    workspace.events.create(project_id=project_id, project_name=name, user=user, by_gid=not user, sentence=sentence)
