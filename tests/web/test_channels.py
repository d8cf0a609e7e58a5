import base64
import hashlib
import hmac
import json
import re
import time

import pytest
from django.utils import timezone

from extraction.messages import Message, say
from tests.serving import Site
from webapp.alerts.chores import queue_deliveries
from webapp.alerts.jobs import PAUSES
from webapp.alerts.models import Delivery
from webapp.alerts.notifying import notify
from webapp.queues import redis

TOKEN = "123456:ABC-def_1"


@pytest.fixture
def server(monkeypatch, settings):
    """Gives its `answers` in turn, and then only success."""

    def route(exchange):
        made.got.append((exchange.path, exchange.headers, exchange.body))
        status, body = made.answers.pop(0) if made.answers else (200, {"ok": True, "result": {}})
        exchange.reply(json.dumps(body), status, "application/json", Location="/moved")

    with Site() as made:
        made.fallback, made.got, made.answers = route, [], []
        settings.TELEGRAM_URL = made.url
        monkeypatch.setenv("GID_FETCH_ALLOWED_HOSTS", made.host)
        yield made


@pytest.fixture
def attempt(work):
    """Lets any pause pass, and gives the latest delivery after one more round."""

    def once():
        Delivery.objects.update(due_at=timezone.now())
        queue_deliveries()
        work()
        return Delivery.objects.last()

    return once


@pytest.fixture
def add(work, site):
    english = {"Accept-Language": "en"}
    return lambda **sent: site.post("/inbox/channels/add/", sent, follow=True, headers=english).text


def tell(project, *lines):
    notify(project, say("New rows"), "/inbox/", [Message("%(text)s", {"text": it}) for it in lines])


def test_a_webhook_is_signed_and_retried_under_one_id_even_if_redis_is_lost(server, add, attempt, project, owner):
    secret = re.search(r"whsec_([\w+/=]+)", add(kind="webhook", url=f"{server.url}/hook"))[1]
    server.answers = [(503, {})]
    tell(project, "Омск")
    waiting = attempt()
    assert (waiting.state, str(waiting.problem)) == ("waiting", "The webhook answered HTTP 503.")
    assert waiting.due_at > timezone.now()
    Delivery.objects.update(due_at=timezone.now())
    queue_deliveries()
    redis().flushall()
    assert [attempt().state, attempt().state] == ["sent", "sent"]

    (_, first, _), (path, headers, body) = server.got
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    digest = hmac.new(base64.b64decode(secret), signed, hashlib.sha256).digest()
    assert headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
    assert (path, first["webhook-id"]) == ("/hook", headers["webhook-id"])
    assert int(headers["webhook-timestamp"]) <= time.time()
    assert json.loads(body).items() >= {"subject": "Weather: New rows", "lines": ["Омск"]}.items()
    assert secret not in str(list(owner.channels.values()))


@pytest.mark.parametrize(("status", "tries"), [(307, 1), (404, 1), (500, len(PAUSES) + 1)])
def test_a_failure_ends_in_a_state_that_the_user_sees(server, add, attempt, project, site, status, tries):
    add(kind="webhook", url=server.url)
    server.answers = [(status, {})] * 10
    tell(project)
    for _ in range(tries + 1):
        attempt()
    assert len(server.got) == tries
    assert "not delivered" in site.get("/inbox/", headers={"Accept-Language": "en"}).text


def test_a_webhook_passes_the_guard(server, add, attempt, project, monkeypatch):
    add(kind="webhook", url=server.url)
    monkeypatch.delenv("GID_FETCH_ALLOWED_HOSTS")
    monkeypatch.delenv("GID_FETCH_LISTED_ONLY")
    tell(project)
    assert "private address" in str(attempt().problem)
    assert not server.got
    assert "Only http and https" in add(kind="webhook", url=server.url.replace("http", "ftp"))


def test_telegram_finds_the_chat_and_gets_plain_text_within_its_limit(server, add, attempt, project, owner):
    def written(*numbers):
        chats = [{"message": {"chat": {"id": it, "type": "private", "first_name": "Reader"}}} for it in numbers]
        return 200, {"ok": True, "result": chats}

    too_often = {"ok": False, "error_code": 429, "description": "Too Many", "parameters": {"retry_after": 900}}
    server.answers = [(401, {"ok": False}), written(), written(7, 8), written(7, 7), (429, too_often)]
    for advice in ("does not know this token", "then try again", "7 (Reader), 8 (Reader)", "Reader"):
        screen = add(kind="telegram", token=f" {TOKEN} ")
        assert advice in screen
    assert TOKEN not in screen + str(list(owner.channels.values()))
    tell(project, "<b>*bold*</b>\nfake line", "🙂" * 5000)
    assert attempt().due_at > timezone.now() + PAUSES[1]
    assert attempt().state == "sent"
    path, _, body = server.got[-1]
    sent = json.loads(body)
    assert (path, sent["chat_id"], "parse_mode" in sent) == (f"/bot{TOKEN}/sendMessage", "7", False)
    assert sent["text"].startswith("Weather: New rows\n<b>*bold*</b> fake line\n🙂")
    assert sent["text"].endswith("/inbox/")
    assert len(sent["text"].encode("utf-16-le")) <= 2 * 4096


def test_a_letter_is_in_the_recipients_language_and_its_subject_is_one_line(
    attempt, project, owner, settings, mailoutbox
):
    settings.MAIL_IS_SET, owner.language, project.name = True, "ru", "Погода\r\nBcc: other@example.org"
    owner.save()
    project.save()
    tell(project, "Омск")
    assert attempt().state == "sent"
    (letter,) = mailoutbox
    assert (letter.subject, letter.recipients()) == ("Погода Bcc: other@example.org: Новые строки", [owner.email])
    assert f"Омск\n\n{settings.PUBLIC_URL}/inbox/" in letter.body


def test_no_template_is_run_on_a_projects_name_or_on_scraped_text(attempt, project, settings, mailoutbox):
    text = "{{ 7|add:7 }} {% now 'Y' %} {0} %(text)s %s"
    settings.MAIL_IS_SET, project.name = True, text
    project.save()
    tell(project, text)
    assert attempt().state == "sent"
    assert text in mailoutbox[0].subject
    assert text in mailoutbox[0].body


def test_a_retry_is_dropped_if_its_recipient_has_left(server, add, attempt, project):
    add(kind="webhook", url=server.url)
    tell(project)
    project.workspace.memberships.all().delete()
    assert (attempt().state, server.got) == ("failed", [])


def test_the_test_button_tries_once_and_only_on_ones_own_channel(server, add, attempt, owner, outsider, client_of):
    add(kind="webhook", url=server.url)
    address = f"/inbox/channels/{owner.channels.last().pk}/"
    assert [client_of(outsider).post(address + it).status_code for it in ("test/", "remove/")] == [404, 404]
    server.answers = [(500, {})]
    for state in ("failed", "sent"):
        client_of(owner).post(f"{address}test/")
        assert attempt().state == state
    assert json.loads(server.got[-1][2])["type"] == "test"
