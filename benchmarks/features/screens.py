"""Every address that answers a GET, as the table of routes and the API's schema list them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import median

from benchmarks.features.timing import ORDINARY_SECONDS, Feature, Interface, Stopwatch, Timing, expect, rest
from benchmarks.features.visitor import Project, Visitor, found
from benchmarks.features.work import canvas_in
from tests.processes import Installation
from tests.web import routes

REPEATS = 5
# They need a secret from a letter or an invitation, or a visitor who is not signed in.
LEFT_OUT = {"admission", "join", "password_reset_confirm", "login"}
# These make a file or learn a spec, so they are timed but not held to an ordinary page's limit.
NOT_ORDINARY = re.compile(r".*(download|export).*|data|annotator|marking|repair_mark")
ON_TABLES = re.compile(r".*fact.*|chart|data.*")
ON_FEED = re.compile(r"read(er|ing).*|feed.*|atom|search")
QUERIES = {
    "annotator_chooser": "?snapshot={snapshot_id}&node={node}",
    "search": "?q={word}",
    "reader_follow": "?url={document_url}",
    "next_slots": "?repeat=hourly",
}
PATHS = """
from django.urls import get_resolver
known = get_resolver().reverse_dict
print(json.dumps({name: known.getlist(name)[0][0][0][0] for name in known if isinstance(name, str)}))
"""

Ids = Mapping[str, object]


@dataclass
class Belongings:
    """The values for an address's parts, by name. Each screen is shown the project that has most for it."""

    goods: Ids
    tables: Ids
    feed: Ids

    def filled(self, name: str, address: str) -> str:
        own = self.tables if ON_TABLES.fullmatch(name) else self.feed if ON_FEED.fullmatch(name) else {}
        return address.format_map({**self.goods, **own})


def furnish(watch: Stopwatch, visitor: Visitor, goods: Project, tables: Project, feed: Project) -> Belongings:
    """Adds what the work has not left behind: more projects and versions, a team, a publication and links."""
    for number in range(watch.sized(5)):
        visitor.ask("POST", "/api/projects", json={"name": f"Проект {number}"})
    class_id, first = goods.first("classes")["id"], goods.first("specs")["id"]
    repair = found(r"/specs/repairs/(\d+)/", visitor.get(f"{goods.path}/specs/").text)  # a new version closes it
    for _ in range(watch.sized(3)):
        visitor.ask("POST", f"/api{goods.path}/specs/{first}/restore", json={"current_id": goods.first("specs")["id"]})
    team = found(r"/teams/(\d+)/", visitor.post("/teams/", name="Команда").url)
    published = visitor.post(f"{goods.path}/specs/{class_id}/publish/", title="Товары", audience=team)
    snapshot = canvas_in(visitor.get(f"{goods.path}/marking/{class_id}/").text)["snapshot"]
    framed = visitor.get(f"{goods.path}/snapshots/{snapshot}/").text
    visitor.post(f"{feed.path}/reading/feed/links/")
    reading = visitor.get(f"{feed.path}/reading/").text
    document = found(r"/reading/(\d+)/", reading)
    reader = visitor.get(f"{feed.path}/reading/{document}/")
    fact = found(r"/facts/(\d+/\d+)/", visitor.get(f"{tables.path}/facts/").text).split("/")
    return Belongings(
        {
            "project_id": goods.id,
            "class_id": class_id,
            "version_id": first,
            "run_id": goods.first("runs")["id"],
            "page_id": goods.first("pages")["id"],
            "parameter_id": goods.first("parameters")["id"],
            "snapshot_id": snapshot,
            "node": found(r'<h1[^>]* data-gid="(\d+)"', framed),
            "asset_id": found(r"/assets/(\d+)/", framed),
            "repair_id": repair,
            "team_id": team,
            "classes_project_id": _with_many_classes(visitor, watch.sized(5)).id,
            "publication_id": found(r"/library/(\d+)/", published.url),
            "user_id": found(r"/administration/users/(\d+)/", visitor.get("/administration/users/").text),
            "interest_id": found(r"/scout/interests/(\d+)/", visitor.get("/scout/").text),
        },
        {
            "project_id": tables.id,
            "observation_id": fact[0],
            "parameter_id": fact[1],
            "token": found(r"/data/([\w-]+)/", visitor.post(f"{tables.path}/facts/link/").text),
            "format_key": "csv",
        },
        {
            "project_id": feed.id,
            "document_id": document,
            "document_url": found(r"http://127[^\"<]+/article/\d+/", reader.text),
            "word": max(found(r"<title>([^<]+)", reader.text).split(), key=len),
            "token": found(r"/feeds/([\w-]+)\.atom", visitor.get(f"{feed.path}/reading/feed/sources/").text),
        },
    )


def _with_many_classes(visitor: Visitor, count: int) -> Project:
    files = {f"{it}.html": f"<h1>Страница {it}</h1><p>Вес: {it} кг</p>" for it in range(count)}
    project = visitor.new_project("API", files=files)
    for page in visitor.api(f"{project.path}/pages", limit=count)["items"]:
        visitor.ask("POST", f"{project.path}/pages/{page['id']}/move/", allow_redirects=False)
    project.wait_until_read()
    expect("Classes", project.count("classes"), count)
    return project


def time_screens(watch: Stopwatch, site: Installation, visitor: Visitor, belongings: Belongings) -> None:
    rest()
    for interface, name, address in _addresses(site, visitor):
        path = belongings.filled(name, address + QUERIES.get(name, ""))
        expect(f"{path} shows itself", "sign-in" in visitor.get(path).url, False)
        times = []
        for _ in range(REPEATS):
            began = watch.clock()
            response = visitor.ask("GET", path, allow_redirects=False)
            times.append(watch.clock() - began)
        limit = None if NOT_ORDINARY.fullmatch(name) else ORDINARY_SECONDS
        size = f"{len(response.content) / 1024:,.0f} KB"
        watch.note(Feature(f"GET {name}", interface), Timing(size, median(times), limit))


def _addresses(site: Installation, visitor: Visitor) -> Iterator[tuple[Interface, str, str]]:
    paths = site.python(PATHS) | {"api:openapi-json": "api/openapi.json", "api:openapi-view": "api/docs"}
    readable = [words[0] for words in map(str.split, routes.SITE.splitlines()) if words and words[1] != "-"]
    for name in dict.fromkeys(readable):
        if name in paths and name not in LEFT_OUT:
            yield "site", name, "/" + re.sub(r"%\((\w+)\)s", r"{\1}", paths[name])
    yield "site", "pages, of many classes", "/projects/{classes_project_id}/pages/"
    for path, operations in visitor.api("/openapi.json")["paths"].items():
        if "get" in operations:
            yield "API", operations["get"]["operationId"], path
