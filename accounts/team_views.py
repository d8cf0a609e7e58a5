import functools
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, ValidationError
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import access, teams
from accounts.forms import RegistrationForm, RoleForm, TeamForm
from accounts.models import Invitation, Role, Workspace
from accounts.referring import came_from
from accounts.views import sign_in

View = Callable[..., HttpResponse]


class TeamRequest(HttpRequest):
    team: Workspace
    is_owner: bool
    can_edit: bool
    was_refused: bool


def team_view(role: Role) -> Callable[[View], View]:
    """The view is called with the team in place of its id. A refusal is shown on the screen that asked."""

    def decorate(view: View) -> View:
        @functools.wraps(view)
        def checked(request: TeamRequest, team_id: int, **others: Any) -> HttpResponse:
            team = get_object_or_404(Workspace, pk=team_id, person=None)
            held = access.require(access.user_of(request), team.pk, role)
            request.team, request.can_edit, request.is_owner = team, held >= Role.EDITOR, held >= Role.OWNER
            try:
                return view(request, team, **others)
            except ValidationError as error:
                request.was_refused = True
                messages.error(request, " ".join(error.messages))
                return _back(request)

        return checked

    return decorate


def team_list(request: TeamRequest) -> HttpResponse:
    user, form = access.user_of(request), TeamForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        request.team = teams.create_team(user, form.cleaned_data["name"])
        return redirect(request.team)
    own = user.memberships.filter(workspace__person=None).select_related("workspace").order_by("workspace__name")
    memberships = own.annotate(
        people=Count("workspace__memberships", distinct=True), projects=Count("workspace__projects", distinct=True)
    )
    return render(request, "teams/teams.html", {"form": form, "memberships": memberships})


@team_view(Role.VIEWER)
def team_page(request: TeamRequest, team: Workspace) -> HttpResponse:
    return render(request, "teams/team.html", people_of(team))


def people_of(team: Workspace) -> dict[str, Any]:
    """What `teams/people.html` shows."""
    members = team.memberships.select_related("user").order_by("-role", "user__email")
    return {"team": team, "members": members, "roles": Role.choices, "role_form": RoleForm()}


@team_view(Role.OWNER)
@require_POST
def rename(request: TeamRequest, team: Workspace) -> HttpResponse:
    form = TeamForm(request.POST)
    if not form.is_valid():
        raise ValidationError([str(error) for error in form.errors["name"]])
    team.name = form.cleaned_data["name"]
    team.save(update_fields=["name"])
    return _back(request)


@team_view(Role.OWNER)
@require_POST
def delete(request: TeamRequest, team: Workspace) -> HttpResponse:
    teams.delete_team(team)
    return redirect("teams")


@team_view(Role.OWNER)
@require_POST
def invite(request: TeamRequest, team: Workspace) -> HttpResponse:
    teams.invite(team, posted_role(request), access.user_of(request))
    return _back(request)


@team_view(Role.OWNER)
@require_POST
def revoke(request: TeamRequest, team: Workspace, invitation_id: int) -> HttpResponse:
    get_object_or_404(team.invitations, pk=invitation_id).delete()
    return _back(request)


@team_view(Role.OWNER)
@require_POST
def set_role(request: TeamRequest, team: Workspace, member_id: int) -> HttpResponse:
    teams.change_role(get_object_or_404(team.memberships, pk=member_id), posted_role(request))
    messages.success(request, _("Saved."))
    return _back(request)


@team_view(Role.OWNER)
@require_POST
def remove(request: TeamRequest, team: Workspace, member_id: int) -> HttpResponse:
    member = get_object_or_404(team.memberships, pk=member_id)
    teams.remove_member(member)
    return redirect("teams") if member.user == request.user else _back(request)


@team_view(Role.VIEWER)
@require_POST
def leave(request: TeamRequest, team: Workspace) -> HttpResponse:
    teams.remove_member(team.memberships.get(user=access.user_of(request)))
    return redirect("teams")


@login_not_required
def join(request: TeamRequest, token: str) -> HttpResponse:
    """The link is itself the permission to register, so it works where registration is closed."""
    invitation = Invitation.objects.valid().filter(token=token).select_related("workspace", "made_by").first()
    if invitation is None:
        return render(request, "teams/no_invitation.html", status=404)
    form = None if request.user.is_authenticated else RegistrationForm(request.POST or None)
    screen = {"invitation": invitation, "form": form}
    if request.method != "POST":
        return render(request, "teams/join.html", screen)
    try:
        with transaction.atomic():
            user = form.create_user() if form else access.user_of(request)
            if user is None:
                return render(request, "teams/join.html", screen)
            teams.accept(invitation, user)
    except ValidationError:  # somebody else was quicker
        return render(request, "teams/no_invitation.html", status=404)
    if form:
        sign_in(request, user)
    request.team = team = invitation.workspace
    return redirect(team.projects.filter(pk=invitation.project_id or 0).first() or team)


def posted_role(request: HttpRequest) -> Role:
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    return Role(form.cleaned_data["role"])


def _back(request: TeamRequest) -> HttpResponse:
    return redirect(came_from(request) or request.team)
