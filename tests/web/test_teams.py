from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver
from django.utils import timezone

from accounts import teams
from accounts.models import Invitation, Role, User, Workspace
from extraction.specs.format import FORMAT, Spec
from tests.teaching import field, teach
from webapp.activity.sentences import SENTENCES, UNRECORDED
from webapp.projects.models import Project

NEWCOMER = {"email": "new@example.org", "password": "a long password"}


@pytest.fixture
def team(owner, project):
    project.workspace = teams.create_team(owner, "Analysts")
    project.save()
    return project.workspace


@pytest.fixture
def member(team, outsider):
    return team.memberships.create(user=outsider, role=Role.EDITOR)


def link_to(team, role=Role.EDITOR):
    return teams.invite(team, role, team.memberships.filter(role=Role.OWNER).first().user).get_absolute_url()


def told(team):
    return [str(event.sentence) for event in team.events.order_by("id")]


def test_a_stranger_goes_from_the_link_to_the_project_even_if_registration_is_closed(site, project, owner, settings):
    settings.REGISTRATION_OPEN = False
    private = Project.objects.create(workspace=owner.own_workspace, name="Private")
    page = site.post(f"/projects/{project.pk}/people/invite/", {"role": Role.VIEWER}, follow=True)
    link, stranger = Invitation.objects.get().get_absolute_url(), Client()
    assert link in page.text
    assert "Weather" in stranger.get(link).text
    assert stranger.post(link, NEWCOMER).url == project.get_absolute_url()
    assert stranger.get(f"/projects/{project.pk}/pages/").status_code == 200
    assert stranger.post(f"/projects/{project.pk}/settings/", {"name": "Mine"}).status_code == 403
    assert stranger.get(private.get_absolute_url()).status_code == 404


def test_a_link_admits_one_person_and_a_member_does_not_spend_it(team, site, outsider, client_of, client):
    link = link_to(team)
    site.post(link)
    assert client.post(link, NEWCOMER | {"password": "1"}).status_code == 200
    assert client_of(outsider).post(link).url == team.get_absolute_url()
    assert client.post(link, NEWCOMER).status_code == 404
    assert list(team.memberships.order_by("id").values_list("role", flat=True)) == [Role.OWNER, Role.EDITOR]
    assert User.objects.count() == 2


def test_an_expired_or_revoked_link_admits_nobody(team, site, client):
    expired = link_to(team)
    team.invitations.update(expires_at=timezone.now() - timedelta(seconds=1))
    revoked = link_to(team)
    site.post(f"/teams/{team.pk}/invitations/{team.invitations.first().pk}/revoke/")
    assert [client.post(link, NEWCOMER).status_code for link in (expired, revoked)] == [404, 404]
    assert User.objects.count() == 1


def test_only_an_owner_sees_links_and_manages_people(team, member, project, client_of):
    link, editor = link_to(team, Role.OWNER), client_of(member.user)
    assert all(link not in editor.get(it).text for it in (f"/teams/{team.pk}/", f"/projects/{project.pk}/people/"))
    assert editor.post(f"/teams/{team.pk}/members/{member.pk}/role/", {"role": Role.OWNER}).status_code == 403
    assert editor.post(f"/teams/{team.pk}/invitations/", {"role": Role.OWNER}).status_code == 403
    moved = editor.post(f"/projects/{project.pk}/people/move/", {"workspace": member.user.own_workspace.pk})
    assert moved.status_code == 403


def test_a_personal_workspace_is_no_team(site, owner):
    assert site.post(f"/teams/{owner.own_workspace.pk}/invitations/", {"role": Role.EDITOR}).status_code == 404


def test_a_team_cannot_lose_its_last_owner(team, member, site, owner):
    own = f"/teams/{team.pk}/members/{team.memberships.get(user=owner).pk}/"
    for address in (f"{own}role/", f"{own}remove/", f"/teams/{team.pk}/leave/"):
        assert "A team needs an owner" in site.post(address, {"role": Role.VIEWER}, follow=True).text
    site.post(f"/teams/{team.pk}/members/{member.pk}/role/", {"role": Role.OWNER})
    link_to(team)
    site.post(f"/teams/{team.pk}/leave/")
    assert team.memberships.get() == member
    assert not team.invitations.exists(), "or the former owner could come back"


def test_a_removed_member_loses_access_links_and_drafts_and_the_team_keeps_its_work(
    team, member, project, site, client_of
):
    page_class, editor = teach(project, Spec(FORMAT, (field("name", "//h1"),))), client_of(member.user)
    page_class.drafts.create(user=member.user)
    project.data_links.create(user=member.user)
    site.post(f"/teams/{team.pk}/members/{member.pk}/remove/")
    assert editor.get(f"/projects/{project.pk}/pages/").status_code == 404
    assert (page_class.drafts.count(), project.data_links.count(), page_class.versions.count()) == (0, 0, 1)


def test_a_team_with_projects_cannot_be_deleted(team, site, project):
    assert "still has projects" in site.post(f"/teams/{team.pk}/delete/", follow=True).text
    project.delete()
    site.post(f"/teams/{team.pk}/delete/")
    assert not Workspace.objects.filter(person=None).exists()


def test_a_project_is_made_only_in_a_team_where_one_may_edit(work, team, member, client_of):
    editor, wish = client_of(member.user), {"text": "курс валют", "workspace": team.pk}
    editor.post("/", wish)
    assert team.projects.count() == 2
    teams.change_role(member, Role.VIEWER)
    assert editor.post("/", wish).status_code == 404


@pytest.mark.parametrize(("sent", "secret"), [({}, ""), ({"with_sign_ins": "on"}, "sealed")])
def test_ones_own_sign_ins_go_to_a_team_only_when_asked(project, site, sent, secret):
    project.sites.create(origin="https://example.org", sealed_credentials="sealed", encoding="cp1251")
    site.post(f"/projects/{project.pk}/people/invite/", {"role": Role.EDITOR, **sent})
    assert list(project.sites.values_list("sealed_credentials", "encoding")) == [(secret, "cp1251")]


def test_a_project_that_leaves_a_team_leaves_its_sign_ins_and_people(team, member, project, site, owner, client_of):
    project.sites.create(origin="https://example.org", sealed_credentials="sealed")
    project.data_links.create(user=member.user)
    address = f"/projects/{project.pk}/people/move/"
    assert site.post(address, {"workspace": member.user.own_workspace.pk}).status_code == 404
    site.post(address, {"workspace": owner.own_workspace.pk, "with_sign_ins": "on"})
    assert (project.sites.count(), project.data_links.count()) == (0, 0)
    assert client_of(member.user).get(project.get_absolute_url()).status_code == 404
    assert told(team) == ["Moved the project “Weather” away"]


def test_activity_names_what_was_changed_even_after_it_is_gone(work, team, member, project, site, client_of):
    parameter = project.parameters.create(name="wind")
    client_of(member.user).post(f"/projects/{project.pk}/parameters/{parameter.pk}/remove/")
    site.post(f"/teams/{team.pk}/members/{member.pk}/remove/")
    site.post(f"/projects/{project.pk}/settings/delete/")
    work()
    assert told(team) == ["Removed the parameter “wind”", f"Removed {member} from the team", "Deleted the project"]
    assert all(it in site.get(f"/teams/{team.pk}/activity/").text for it in ("outsider@", "Weather", "“wind”"))


def test_activity_leaves_out_refusals_and_folds_repeats(team, project, site):
    site.post(f"/projects/{project.pk}/settings/", {"name": ""})
    site.post(f"/projects/{project.pk}/specs/import/")
    site.post(f"/teams/{team.pk}/leave/")
    assert told(team) == []
    for name in "ABC":
        site.post(f"/projects/{project.pk}/settings/", {"name": name})
    assert team.events.get().times == 3


def test_clicks_in_the_annotator_are_no_activity(upload, site):
    project, page_class = upload("<h1>One</h1><p>Two</p>")
    click = {"action": "hide", "node": 3, "snapshot": project.pages.get().snapshot_id}
    site.post(f"/projects/{project.pk}/marking/{page_class.pk}/act/", click)
    assert page_class.drafts.get().undo
    assert told(project.workspace) == ["Created the project"]


def test_every_sentence_belongs_to_a_route():
    site = get_resolver()
    resolvers = [site, *(resolver for _, resolver in site.namespace_dict.values())]
    assert {*SENTENCES, *UNRECORDED} <= {name for resolver in resolvers for name in resolver.reverse_dict}


@pytest.mark.parametrize("address", ["/teams/", "/teams/{}/", "/teams/{}/activity/"])
def test_lists_make_as_many_queries_for_many_rows_as_for_few(team, site, owner, address):
    def queries():
        number = User.objects.count()
        teams.create_team(owner, "Other")
        team.memberships.create(user=User.objects.create_user(f"{number}@example.org", "x"), role=Role.VIEWER)
        site.post(f"/teams/{team.pk}/invitations/", {"role": Role.VIEWER})
        site.post(f"/teams/{team.pk}/rename/", {"name": number})
        with CaptureQueriesContext(connection) as made:
            assert site.get(address.format(team.pk)).status_code == 200
        return len(made)

    assert queries() == queries() == queries()
