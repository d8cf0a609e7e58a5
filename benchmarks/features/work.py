"""What a person waits for at the site, and a script at the API. Each stage leaves its data for the screens."""

import html
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lxml.html

from benchmarks.features.inputs import TABLE_PAGES
from benchmarks.features.tables import PRODUCT_SPEC, ROW_COUNTERS
from benchmarks.features.timing import Interface, Stopwatch, expect, rest
from benchmarks.features.visitor import Project, Visitor, found, wait_for
from benchmarks.features.web import ARTICLES_IN_A_FEED, PROPERTIES, Publisher

INTERFACES: tuple[Interface, ...] = ("site", "API")


@dataclass
class Work:
    watch: Stopwatch
    web: list[Publisher]
    visitor: Visitor
    folder: Path

    def search(self) -> None:
        """A search opens its first hits, however many there are."""
        for interface in INTERFACES:
            with self.watch.timing("Start from a query", interface, ""):
                project = self.visitor.new_project(interface, "новости науки")
            expect("Hits were opened", project.count("pages", state="ready") > 0, True)
            self._delete(project)

    def uploads(self) -> None:
        count = self.watch.sized(10)
        files, size = {f"{it}.html": self.web[1].product(it) for it in range(count)}, f"{count} pages"
        for interface in INTERFACES:
            with self.watch.timing("Upload pages", interface, size):
                project = self.visitor.new_project(interface, files=files)
            expect("Uploaded pages", project.count("pages", state="ready"), count)
            if interface == "site":
                with self.watch.timing("Propose parameters", "site", size):
                    self.visitor.post(f"{project.path}/parameters/propose/")
                    project.wait()
                expect("The properties were proposed", project.count("parameters") >= len(PROPERTIES), True)
            self._delete(project)

    def goods(self) -> Project:
        """From addresses to facts, and through a redesign."""
        shop, count = self.web[0], self.watch.sized(50)
        addresses, size = " ".join(f"{shop.url}/product/{it}/" for it in range(count)), f"{count:,} pages"
        scripted = self._add("API", addresses, count)
        with self.watch.timing("Add a spec", "API", size):
            self.visitor.ask("POST", f"/api{scripted.path}/specs", json=PRODUCT_SPEC)
        with self.watch.timing("Run", "API", size):
            scripted.run("API", count)
        rest()
        with self.watch.timing("Delete a project", "API", size):
            self.visitor.ask("DELETE", f"/api{scripted.path}")
        project = self._add("site", addresses, count)
        self._mark(project, "goods", size, "//h1")
        with self.watch.timing("Run", "site", size):
            project.run("site", count)
        shop.is_redesigned, versions = True, project.count("specs")
        rest()
        with self.watch.timing("Run and repair after a redesign", "site", size):
            project.run("site", None)
            wait_for("The repair", lambda: project.count("specs") > versions)
            wait_for("The repaired run", lambda: project.count("runs", state="running") == 0)
            project.wait()
        shop.is_redesigned = False
        return project

    def tables(self) -> Project:
        rows = self.watch.sized(100)
        addresses = " ".join(f"{self.web[2].url}/table/{it}/{rows}/" for it in range(TABLE_PAGES))
        size, facts = f"{TABLE_PAGES} × {rows:,} rows", TABLE_PAGES * rows
        with self.watch.timing("Add tables", "site", size):
            project = self.visitor.new_project("site", addresses)
        with self.watch.timing("Read tables", "site", size):
            project.wait_until_read()
        rest()
        self._mark(project, "tables", size, "//tbody/tr[2]/td[2]", action="take_list")
        for interface in INTERFACES:
            with self.watch.timing("Run on tables", interface, size):
                project.run(interface, facts)
            rest()
        self._export(project, facts)
        self._import(facts)
        return project

    def feed(self) -> Project:
        sources = self.web[: self.watch.sized(1)]
        count = len(sources) * ARTICLES_IN_A_FEED
        project = Project(self.visitor, int(found(r"/projects/(\d+)/", self.visitor.post("/feeds/new/").url)))
        with self.watch.timing("Gather a feed", "site", f"{count} articles"):
            self.visitor.post(
                f"{project.path}/reading/feed/sources/add/", text=" ".join(f"{it.url}/rss.xml" for it in sources)
            )
            project.wait()
        with self.watch.timing("Clean, summarise and group", "site", f"{count} articles"):
            project.wait_until_read()
        document = found(r"/reading/(\d+)/", self.visitor.get(f"{project.path}/reading/feed/").text)
        rest()
        with self.watch.timing("Teach a topic", "site", f"{count} articles"):
            self.visitor.post(f"{project.path}/reading/{document}/topics/", name="Своя тема")
            project.wait_until_read()
        return project

    def scout(self) -> None:
        count = self.watch.sized(10)
        links = (
            f'<DT><A HREF="{self.web[it % len(self.web)].url}/article/{1000 + it}/">{it}</A>' for it in range(count)
        )
        bookmarks = f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n{''.join(links)}</DL>"
        with self.watch.timing("Scout: learn from bookmarks", "site", f"{count} bookmarks"):
            self.visitor.ask("POST", "/scout/import/", files={"files": ("bookmarks.html", bookmarks)})
            self.visitor.wait_while_polled("/scout/progress/")
        fields = lxml.html.fromstring(self.visitor.get("/scout/").text).xpath("//*[starts-with(@name, 'queries-')]")
        rest()
        with self.watch.timing("Scout: search with one query", "site", f"{count} bookmarks"):
            self.visitor.post("/scout/search/", **{fields[0].get("name"): fields[0].get("value")})
            self.visitor.wait_while_polled("/scout/progress/")
        find = found(r"/scout/pages/\d+/judge/", self.visitor.get("/scout/").text)
        rest()
        with self.watch.timing("Scout: like a find", "site", f"{count} bookmarks"):
            self.visitor.post(find, verdict="liked")
            self.visitor.wait_while_polled("/scout/progress/")

    def _add(self, interface: Interface, addresses: str, count: int) -> Project:
        with self.watch.timing("Add addresses", interface, f"{count:,} pages"):
            project = self.visitor.new_project(interface, addresses)
        expect("Pages of the class", project.first("classes")["kept_pages"], count)
        project.wait_until_read()
        rest()
        return project

    def _mark(self, project: Project, subject: str, size: str, xpath: str, action: str = "") -> None:
        """Opens the annotator, does `action`, clicks the element at `xpath`, and saves."""
        path = f"{project.path}/marking/{project.first('classes')['id']}/"
        with self.watch.timing(f"Annotator on {subject}: open", "site", size):
            canvas = canvas_in(self.visitor.get(path).text)
            framed = self.visitor.get(canvas["source"])
        project.wait()
        click = {
            "snapshot": canvas["snapshot"],
            "node": lxml.html.fromstring(framed.text).xpath(xpath)[0].get("data-gid"),
        }
        if action:
            with self.watch.timing(f"Annotator on {subject}: {action.replace('_', ' ')}", "site", size):
                self.visitor.post(f"{path}act/", action=action, **click)
        with self.watch.timing(f"Annotator on {subject}: click", "site", size):
            self.visitor.get(f"{path}chooser/", **click)
            panel = self.visitor.post(f"{path}act/", action="mark", name="Отмеченное", **click)
        marked = {mark["name"].lower() for mark in canvas_in(panel.text)["marks"] if mark["nodes"]}
        expect("The click marked a value", "отмеченное" in marked, True)
        with self.watch.timing(f"Annotator on {subject}: save", "site", size):
            self.visitor.post(f"{path}save/")
        expect("Saved specs", project.count("specs"), 1)

    def _export(self, project: Project, facts: int) -> None:
        paths = f"{project.path}/facts/download/", f"/api{project.path}/export"
        for ending, count_rows in ROW_COUNTERS.items():
            for interface, path in zip(INTERFACES, paths, strict=True):
                with self.watch.timing(f"Export to {ending}", interface, f"{facts:,} rows"):
                    content = self.visitor.get(path, format=ending).content
                (file := self.folder / f"facts.{ending}").write_bytes(content)
                expect(f"Rows in {file.name}", count_rows(file), facts)

    def _import(self, facts: int) -> None:
        project = Project(self.visitor, self.visitor.ask("POST", "/api/projects", json={"name": "Import"}).json()["id"])
        with self.watch.timing("Import facts from xlsx", "site", f"{facts:,} rows"):
            file = "facts.xlsx", (self.folder / "facts.xlsx").read_bytes()
            self.visitor.ask("POST", f"{project.path}/facts/imports/", files={"file": file})
            project.wait()
            wait_for("The import", lambda: project.count("facts", view="history") > 0)
        expect("Imported facts", project.count("facts"), facts)
        self._delete(project)

    def _delete(self, project: Project) -> None:
        """Or else its pages would be read in the background while something else is timed."""
        self.visitor.ask("DELETE", f"/api{project.path}")
        rest()


def canvas_in(annotator: str) -> Any:
    return json.loads(html.unescape(found(r'data-canvas="([^"]+)"', annotator)))
