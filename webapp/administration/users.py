"""What can be done to an account. The caller has checked the right to do it."""

from axes.models import AccessAttempt, AccessLog
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from accounts import teams
from accounts.models import Invitation, Role, User
from extraction.messages import GidError, say
from webapp.projects.deleting import discard


@transaction.atomic
def set_standing(user: User, *, is_active: bool, is_admin: bool) -> None:
    if not (is_active and is_admin):
        _require_another_admin(user)
        user.admissions.all().delete()
    if not is_active:
        Invitation.objects.filter(made_by=user).delete()  # or they could come back by a link of their own
    user.is_active, user.is_admin = is_active, is_admin
    user.save(update_fields=["is_active", "is_admin"])


def reset_link(user: User) -> str:
    """It works once, until the user next signs in, for three days at most."""
    arguments = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return settings.PUBLIC_URL + reverse("password_reset_confirm", args=arguments)


def delete_account(user: User) -> None:
    """Personal projects go with it. A team keeps all that the user made there."""
    with transaction.atomic():
        set_standing(user, is_active=False, is_admin=False)
        _leave_teams(user)
    for project in user.own_workspace.projects.all():
        discard(project)
    for sign_ins in AccessAttempt, AccessLog:
        sign_ins.objects.filter(username=user.email).delete()
    user.delete()


def _leave_teams(user: User) -> None:
    for member in user.memberships.filter(workspace__person=None).select_related("workspace"):
        team = member.workspace
        others = team.memberships.exclude(user=user)
        if others.filter(role=Role.OWNER).exists():
            teams.remove_member(member)
        elif others.exists() or team.projects.exists():
            raise GidError(
                say("You are the only owner of “%(team)s”. Make somebody else an owner, or delete the team.", team=team)
            )
        else:
            teams.delete_team(team)


def _require_another_admin(user: User) -> None:
    # Locked, or two administrators could each leave it to the other.
    admins = User.objects.select_for_update(no_key=True).filter(is_admin=True, is_active=True).order_by("pk")
    if list(admins) == [user]:
        raise GidError(say("Gid needs an administrator. Make somebody else one first."))
