"""One person at a running site, who also has a token for its API."""

import re
import time
from collections.abc import Callable
from typing import Any

import click
import requests

from benchmarks.features.timing import Interface, expect

SHORTEST_PAUSE = 0.05
PRECISION = 0.04  # asking more often would slow the work that is being timed
PATIENCE_SECONDS = 300


class Visitor:
    def __init__(self, url: str) -> None:
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False
        self.session.headers["Accept-Language"] = "ru"
        self.get("/account/register/")
        self.post("/account/register/", email="benchmark@example.org", password="a long password")
        token = found(r"gid_[\w-]{40,}", self.post("/account/tokens/", name="Benchmark", can_write="on").text)
        self.session.headers["Authorization"] = f"Bearer {token}"

    def ask(self, method: str, path: str, **options: Any) -> requests.Response:
        headers = {"X-CSRFToken": self.session.cookies.get("csrftoken") or ""}
        response = self.session.request(method, self.url + path, headers=headers, **options)
        if not response.ok:
            raise click.ClickException(f"{method} {path} gave {response.status_code}: {response.text[-500:]}")
        return response

    def get(self, path: str, **query: object) -> requests.Response:
        return self.ask("GET", path, params=query)

    def post(self, path: str, **form: object) -> requests.Response:
        return self.ask("POST", path, data=form)

    def api(self, path: str, **query: object) -> Any:
        return self.get(f"/api{path}", **query).json()

    def wait_while_polled(self, path: str) -> None:
        """A notice of progress ends by telling the screen to load anew, whole or in part."""
        wait_for(path, lambda: {"HX-Refresh", "HX-Retarget"} & set(self.get(path).headers))

    def new_project(self, interface: Interface, text: str = "", files: dict[str, str] | None = None) -> "Project":
        """From a query, addresses or saved pages. It is given when it is no longer busy."""
        uploads = [("files", it) for it in (files or {}).items()]
        if interface == "site":
            address = self.ask("POST", "/", data={"text": text}, files=uploads).url
            project = Project(self, int(found(r"/projects/(\d+)/", address)))
        else:
            body = {"name": "Saved"} if files else {"urls": text.split()} if "://" in text else {"query": text}
            project = Project(self, self.ask("POST", "/api/projects", json=body).json()["id"])
            if files:
                self.ask("POST", f"/api{project.path}/pages/files", files=uploads)
        project.wait()
        return project


class Project:
    def __init__(self, visitor: Visitor, number: int) -> None:
        self.visitor, self.id, self.path = visitor, number, f"/projects/{number}"

    def count(self, things: str, **query: object) -> int:
        return int(self.visitor.api(f"{self.path}/{things}", limit=1, **query)["count"])

    def first(self, things: str, **query: object) -> Any:
        return self.visitor.api(f"{self.path}/{things}", limit=1, **query)["items"][0]

    def wait(self) -> None:
        wait_for(f"The work in {self.path}", lambda: not self.visitor.api(self.path)["busy"])

    def wait_until_read(self) -> None:
        self.wait()
        self.visitor.wait_while_polled(f"{self.path}/reading/progress/")

    def run(self, interface: Interface, rows: int | None) -> None:
        self.visitor.post(f"{self.path}/runs/start/" if interface == "site" else f"/api{self.path}/runs")
        wait_for(f"The run of {self.path}", lambda: self.first("runs")["state"] != "running")
        if rows is not None:
            expect("The run's rows", self.first("runs")["rows"], rows)


def wait_for(what: str, condition: Callable[[], object]) -> None:
    began = time.monotonic()
    while not condition():
        if (waited := time.monotonic() - began) > PATIENCE_SECONDS:
            raise click.ClickException(f"{what} did not end.")
        time.sleep(max(SHORTEST_PAUSE, waited * PRECISION))


def found(pattern: str, text: str) -> str:
    """The pattern's group, or all of its match."""
    if match := re.search(pattern, text):
        return match[match.lastindex or 0]
    raise click.ClickException(f"The answer has nothing like {pattern}: {text[-300:]}")
