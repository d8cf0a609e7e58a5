import re

import pytest
from django.core import mail

from accounts.forms import RegistrationForm
from accounts.models import User

PASSWORD = "a long password"
pytestmark = pytest.mark.django_db


def register(client, email, password=PASSWORD, **more):
    return client.post("/account/register/", {"email": email, "password": password, **more})


def sign_in(client, email, password=PASSWORD):
    return client.post("/account/sign-in/", {"username": email, "password": password})


def test_a_new_installation_opens_on_registration(client):
    assert client.get("/", follow=True).redirect_chain[-1][0] == "/account/register/"


def test_only_the_first_account_is_the_administrator(client):
    register(client, "first@example.org", time_zone="Asia/Omsk")
    register(client, "second@example.org", time_zone="Mars/Olympus")
    assert list(User.objects.order_by("id").values_list("is_admin", "time_zone")) == [
        (True, "Asia/Omsk"),
        (False, "UTC"),
    ]


def test_an_address_is_one_account_in_any_case(client, owner):
    assert "already has an account" in register(client, "Owner@Example.org").text
    assert sign_in(client, "OWNER@example.org").url == "/"


def test_a_weak_password_is_refused(client):
    assert "too short" in register(client, "first@example.org", "1234").text
    assert not User.objects.exists()


def test_closed_registration_still_admits_the_first_account(client, settings):
    settings.REGISTRATION_OPEN = False
    assert register(client, "first@example.org").status_code == 302
    assert register(client, "second@example.org").status_code == 403
    assert User.objects.count() == 1


def test_guessing_a_password_is_stopped_however_the_address_is_spelt(client, owner, outsider):
    for spelling in ("owner", "Owner", "OWNER", "oWner", "owneR"):
        sign_in(client, f"{spelling}@example.org", "a wrong guess")
    assert sign_in(client, owner.email).status_code == 429
    assert sign_in(client, outsider.email).status_code == 302


def test_a_forgotten_password_is_reset_by_a_link_that_works_once(client, owner):
    client.post("/account/reset/", {"email": owner.email})
    link = re.search(r"/account/reset/\S+", mail.outbox[0].body)[0]
    client.post(client.get(link).url, {"new_password1": "another password", "new_password2": "another password"})
    assert "expired or has been used" in client.get(link, follow=True).text
    assert sign_in(client, owner.email, "another password").status_code == 302


def test_a_password_is_changed_with_the_old_one(site, owner):
    new = {"new_password1": "another password", "new_password2": "another password"}
    assert site.post("/account/password/", {"old_password": "wrong", **new}).status_code == 200
    site.post("/account/password/", {"old_password": PASSWORD, **new})
    assert User.objects.get().check_password("another password")


def test_the_language_follows_the_browser_until_it_is_chosen(site):
    assert "Какие факты" in site.get("/", headers={"Accept-Language": "ru"}).text
    site.post("/language/", {"language": "en"})
    assert "What facts" in site.get("/", headers={"Accept-Language": "ru"}).text


def test_nobody_sees_the_project_of_another(project, outsider, client_of):
    other = client_of(outsider)
    assert project.name not in other.get("/").text
    assert other.get(f"/projects/{project.pk}/pages/").status_code == 404


def test_an_ended_session_reloads_the_whole_screen(client, project):
    assert client.get(f"/projects/{project.pk}/tasks/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_a_double_click_on_registering_is_told_that_the_account_is_there(client, monkeypatch):
    def after_the_first_click(form):
        User.objects.create_user("first@example.org", PASSWORD)
        return "UTC"

    monkeypatch.setattr(RegistrationForm, "clean_time_zone", after_the_first_click)
    assert "already has an account" in register(client, "first@example.org").text
