"""Every address and operation, as every kind of visitor. The table of who may do what is in `routes.py`."""

import json
import re
from dataclasses import dataclass, replace
from io import BytesIO
from urllib.parse import parse_qsl, urlencode
from zipfile import ZipFile, is_zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from accounts import teams
from accounts.models import Role, User
from accounts.tokens import issue_token
from tests.web import routes
from tests.web.belongings import furnish
from webapp.api.urls import api

MEMBERS = {"viewer", "editor", "owner"}
ADMITS = {
    "anyone": {"anonymous", "outsider", "admin", *MEMBERS},
    "user": {"outsider", "admin", *MEMBERS},
    "viewer": MEMBERS,
    "editor": {"editor", "owner"},
    "owner": {"owner"},
    "admin": {"admin"},
}
OURS, THEIRS = "mongoose", "platypus"
PART = re.compile(r"<(?:\w+:)?(\w+)>")
# What any visit may write about the visitor.
OWN_TRACES = r'.*"(django_session|axes_\w+)"| "accounts_token" SET "used_on"|[A-Z ]+"scout_scout" \('
CHANGE = re.compile(rf"(INSERT|UPDATE|DELETE)\b(?!{OWN_TRACES})")


@dataclass
class Route:
    name: str
    path: str
    method: str
    least: str = ""
    sent: str = ""
    is_operation: bool = False
    is_idle: bool = False  # the table has a dash for this method

    def __str__(self):
        return f"{self.method} {self.path} ({self.name})"

    def with_one_id_of(self, others):
        """One at a time, or a wrong id in the path would hide what is done with one in the body."""
        for part, pattern in ("path", r"<(?:int:)?(\w+_id)>"), ("sent", r"{(\w+)}"):
            text = getattr(self, part)
            for it in re.finditer(pattern, text):
                yield replace(self, **{part: f"{text[: it.start()]}{others[it[1]]}{text[it.end() :]}"})


@dataclass
class Answer:
    status: int
    is_refusal: bool
    text: str
    queries: list
    changes: list


class Visitor:
    def __init__(self, user=None, *, can_write=True):
        self.client, self.token = Client(raise_request_exception=False), ""
        if user:
            self.client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
            self.token = issue_token(user, "A script", can_write=can_write)
        self.cookies = self.client.cookies.output(attrs=[], header="", sep=";")

    def ask(self, route, ids):
        """Whatever it does is undone."""
        queries, changes = [], []

        def watch(execute, sql, params, many, context):
            result = execute(sql, params, many, context)
            queries.append(sql)
            if CHANGE.match(sql) and (sql.startswith("INSERT") or context["cursor"].rowcount):
                changes.append(sql[:60])
            return result

        with transaction.atomic(), connection.execute_wrapper(watch):
            response = self._send(route, ids)
            content = response.getvalue()
            transaction.set_rollback(True)
        if is_zipfile(BytesIO(content)):
            content = b"".join(map((archive := ZipFile(BytesIO(content))).read, archive.namelist()))
        status, is_sent_to_sign_in = response.status_code, "sign-in/?next=" in response.get("Location", "")
        is_refusal = is_sent_to_sign_in or status in (401, 403, 404, 405)
        return Answer(status, is_refusal, content.decode(errors="replace").lower(), queries, changes)

    def _send(self, route, ids):
        path, sent = PART.sub(lambda it: str(ids[it[1]]), route.path), dict(parse_qsl(route.sent.format_map(ids)))
        address = f"{path}?{urlencode(sent)}"
        self.client.cookies.clear()
        if route.is_operation:
            headers = {"Authorization": f"Bearer {self.token}"}
            return self.client.generic(route.method, address, json.dumps(sent), "application/json", headers=headers)
        self.client.cookies.load(self.cookies)
        if "file" in sent:
            sent["file"] = SimpleUploadedFile(sent["file"], b"{}")
        return getattr(self.client, route.method.lower())(address, sent)


def site_paths(patterns, prefix="/", namespace=""):
    for it in patterns:
        if isinstance(it, URLResolver):
            inner = f"{it.namespace}:" if it.namespace else namespace
            yield from site_paths(it.url_patterns, prefix + str(it.pattern), inner)
        elif it.callback.__module__ != "ninja.operation":
            yield f"{namespace}{it.name}", prefix + str(it.pattern)


def operations():
    for path, methods in api.get_openapi_schema()["paths"].items():
        for method, it in methods.items():
            yield Route(it["operationId"], re.sub(r"{(\w+)}", r"<\1>", path), method.upper(), is_operation=True)


def lines(table, visitors):
    for name, *words in map(str.split, filter(None, table.splitlines())):
        yield name, *words[:visitors], "".join(words[visitors:]).replace("}", "_id}")


def all_routes():
    paths, site, api_lines = (
        set(site_paths(get_resolver().url_patterns)),
        [*lines(routes.SITE, 2)],
        [*lines(routes.API, 1)],
    )
    in_use, listed = {name for name, _ in paths} | {it.name for it in operations()}, {it[0] for it in site + api_lines}
    missing = [f"to SITE, for {path}:\n{name:25} viewer  editor" for name, path in paths if name not in listed]
    missing += [f"to API, for {it}:\n{it.name:25} editor" for it in operations() if it.name not in listed]
    assert not missing, "Add to tests/web/routes.py, with the least visitors who may use it:\n" + "\n".join(missing)
    assert listed <= in_use, "Remove these from tests/web/routes.py"
    for name, get, post, sent in site:
        for path in sorted(path for known, path in paths if known == name):
            for method, least, other in ("GET", get, post), ("POST", post, get):
                yield Route(name, path, method, other if least == "-" else least, sent, is_idle=least == "-")
    by_name = {it.name: it for it in operations()}
    for name, least, sent in api_lines:
        yield Route(name, by_name[name].path, by_name[name].method, least, sent, is_operation=True)


def team_project(founder, word):
    return teams.create_team(founder, word).projects.create(name=word, created_by=founder)


def new_user(name):
    return User.objects.create_user(f"{name}@example.org", "a long password", language="en")


def faults_of_visitor(route, kind, answer):
    is_admitted = kind in ADMITS[route.least]
    if answer.status >= 500:
        yield "a server error"
    if is_admitted and not route.is_idle and answer.is_refusal:
        yield "is refused (a new kind of id needs its line in belongings.py)"
    if not is_admitted and not answer.is_refusal:
        yield "is let in"
    if answer.changes and (not is_admitted or (route.is_idle and route.method == "POST" and kind == "viewer")):
        yield f"changes {answer.changes}"
    if answer.changes and route.is_idle and route.method == "GET":
        yield f"changes {answer.changes} by a GET"
    holds_a_link = "<slug:token>" in route.path or route.least == "admin"
    if (THEIRS if kind in MEMBERS else OURS) in answer.text and not (holds_a_link and is_admitted):
        yield "sees another team's data"


def is_taken(route, answer, with_own_ids):
    """A form may turn a wrong id away with no 404, but then the right one must be seen to change something."""
    if answer.status >= 500 or THEIRS in answer.text:
        return True
    return route.method != "GET" and bool(answer.changes or not (answer.is_refusal or with_own_ids.changes))


def test_every_route_admits_exactly_whom_it_should_and_takes_no_other_projects_ids(db, redis_server):
    users = {kind: new_user(kind) for kind in ("admin", "outsider", "viewer", "editor", "owner")}
    project = team_project(users["owner"], OURS)
    for kind in "viewer", "editor":
        project.workspace.memberships.create(user=users[kind], role=Role[kind.upper()])
    ours = furnish(project, users["owner"], OURS, 9001)
    theirs = furnish(team_project(users["outsider"], THEIRS), users["outsider"], THEIRS, 8001)
    visitors = {"anonymous": Visitor()} | {kind: Visitor(user) for kind, user in users.items()}
    reading_script, faults = Visitor(users["owner"], can_write=False), []

    for route in all_routes():
        answers = {kind: visitor.ask(route, ours) for kind, visitor in visitors.items()}
        for kind, answer in answers.items():
            faults += [f"{route}: {kind} {it}, {answer.status}" for it in faults_of_visitor(route, kind, answer)]
        if route.is_operation and reading_script.ask(route, ours).is_refusal == (route.method == "GET"):
            faults.append(f"{route}: a token that only reads gets the wrong answer")
        for mixed in () if route.is_idle else route.with_one_id_of(theirs):
            answer = visitors["owner"].ask(mixed, ours)
            if is_taken(route, answer, with_own_ids=answers["owner"]):
                faults.append(f"{mixed} {mixed.sent}: another team's id is taken, {answer.status} {answer.changes}")
    assert not faults, "\n".join(faults)


def test_a_route_that_the_table_lacks_is_named_with_the_line_to_add(monkeypatch):
    monkeypatch.setattr(routes, "SITE", re.sub(r"\nruns .*", "", routes.SITE))
    with pytest.raises(AssertionError, match=r"runs +viewer  editor"):
        list(all_routes())


def test_no_screen_or_list_makes_more_queries_as_its_rows_grow(db, redis_server):
    admin = new_user("admin")
    project, visitor = team_project(admin, OURS), Visitor(admin)
    # An account's archive is written project by project.
    screens = [it for it in all_routes() if it.method == "GET" and not it.is_idle and it.name != "account_export"]

    def counts_after_growing(*numbers):
        for number in numbers:
            furnish(team_project(admin, f"team {number}"), admin, OURS, number - 500)
            ids = furnish(project, admin, OURS, number)
        return {str(it): len(visitor.ask(it, ids).queries) for it in screens}

    few, many = counts_after_growing(1000, 2000), counts_after_growing(3000, 4000, 5000)
    assert {name: (few[name], count) for name, count in many.items() if count > few[name]} == {}
