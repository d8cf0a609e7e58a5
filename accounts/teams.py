"""Every change to a team. The caller has checked the right to make it; a refusal is a `ValidationError`."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from accounts.models import Invitation, Membership, Role, User, Workspace

MAX_OPEN_INVITATIONS = 200

# Sent with `team` and `user`, inside the transaction that removes the member.
member_left = Signal()


@transaction.atomic
def create_team(founder: User, name: str) -> Workspace:
    team = Workspace.objects.create(name=name)
    team.memberships.create(user=founder, role=Role.OWNER)
    return team


def invite(team: Workspace, role: Role, by: User, project_id: int | None = None) -> Invitation:
    if team.invitations.valid().count() >= MAX_OPEN_INVITATIONS:
        raise ValidationError(_("The team has too many unused invitations. Revoke some first."))
    return team.invitations.create(role=role, made_by=by, project_id=project_id)


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """A member who opens a link leaves it for the person that it was meant for."""
    if invitation.workspace.memberships.filter(user=user).exists():
        return
    spent, _counts = Invitation.objects.valid().filter(pk=invitation.pk).delete()
    if not spent:
        raise ValidationError(_("This invitation has been used, has expired or was revoked. Ask for a new link."))
    invitation.workspace.memberships.create(user=user, role=invitation.role)


@transaction.atomic
def change_role(member: Membership, role: Role) -> None:
    if role < Role.OWNER:
        _end_ownership(member)
    member.role = role
    member.save(update_fields=["role"])


@transaction.atomic
def remove_member(member: Membership) -> None:
    _end_ownership(member)
    member.delete()
    member_left.send(Membership, team=member.workspace, user=member.user)


@transaction.atomic
def delete_team(team: Workspace) -> None:
    if _locked(team).projects.exists():
        raise ValidationError(_("The team still has projects. Move or delete them first."))
    team.delete()


def _end_ownership(member: Membership) -> None:
    team = _locked(member.workspace)  # or two owners could each leave to the other
    if not team.memberships.filter(role=Role.OWNER).exclude(pk=member.pk).exists():
        raise ValidationError(_("A team needs an owner. Make somebody else an owner first."))
    team.invitations.filter(made_by=member.user).delete()


def _locked(team: Workspace) -> Workspace:
    return Workspace.objects.select_for_update().get(pk=team.pk)
