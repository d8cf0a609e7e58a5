"""The one place that decides who may do what. Whatever it does not allow is denied."""

from typing import cast

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from accounts.models import Installation, Membership, Role, Token, User, Workspace


def user_of(request: HttpRequest) -> User:
    """Every view needs a signed-in user unless it is marked `login_not_required`."""
    return cast(User, request.user)


def workspaces_of(user: User, role: Role = Role.VIEWER) -> QuerySet[Workspace]:
    return Workspace.objects.filter(memberships__user=user, memberships__role__gte=role)


def require(user: User, workspace_id: int, needed: Role) -> Role:
    """The user's role there. An outsider, the administrator included, is not even told that the thing exists."""
    membership = Membership.objects.filter(user=user, workspace_id=workspace_id).first()
    if membership is None:
        raise Http404
    if membership.role < needed:
        raise PermissionDenied
    return Role(membership.role)


def role_for(method: str | None) -> Role:
    """Reading takes a viewer, and any change an editor."""
    return Role.VIEWER if method in ("GET", "HEAD") else Role.EDITOR


def require_token(token: Token, method: str | None) -> None:
    """A token may do no more than its user, whose role is checked as well."""
    if not token.can_write and role_for(method) > Role.VIEWER:
        raise PermissionDenied(_("This token only reads. Make one that may also change things."))


def require_admin(user: User) -> None:
    if not user.is_admin:
        raise PermissionDenied


def may_register() -> bool:
    return Installation.current().is_open or not User.objects.exists()


def shared_with(user: User) -> Q:
    """For things with a `workspace` that is either a team or, when they are for the whole installation, none."""
    return Q(workspace=None) | Q(workspace__in=workspaces_of(user))


def may_withdraw(user: User, author_id: int | None, workspace_id: int | None) -> bool:
    """What was shared is taken back by its author, or by whoever is in charge of the place where it is shown."""
    if workspace_id is None:
        return user.pk == author_id or user.is_admin
    return workspaces_of(user, Role.VIEWER if user.pk == author_id else Role.OWNER).filter(pk=workspace_id).exists()
