from django.db import transaction

from accounts import teams
from accounts.models import MAX_TEAM_NAME, Invitation, Role, User, Workspace
from extraction.messages import say
from webapp.activity.recording import record
from webapp.projects.models import Project
from webapp.reading.site_rules import carry_rules
from webapp.sharing.receivers import forget_outsiders


@transaction.atomic
def move_project(project: Project, target: Workspace, by: User, *, with_sign_ins: bool = False) -> None:
    """Stored sign-ins are erased. Only a person's own can be taken along: a team's may be anybody's."""
    source = project.workspace
    if source == target:
        return
    if not (with_sign_ins and source.person_id):
        project.sites.filter(encoding="").delete()
        project.sites.update(sealed_credentials="")
    carry_rules(project, target)
    project.workspace = target
    project.save(update_fields=["workspace"])
    forget_outsiders(target)
    record(source, by, say("Moved the project “%(project)s” away", project=project))


@transaction.atomic
def invite_to(project: Project, role: Role, by: User, *, with_sign_ins: bool = False) -> Invitation:
    """A personal project first gets a team of its own, so that the colleague sees nothing else."""
    if project.workspace.person_id:
        move_project(project, teams.create_team(by, project.name[:MAX_TEAM_NAME]), by, with_sign_ins=with_sign_ins)
    return teams.invite(project.workspace, role, by, project.pk)
