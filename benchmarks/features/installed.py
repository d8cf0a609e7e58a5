"""A real `gid up` of its own, filled through its screens and its API."""

from pathlib import Path

from benchmarks.features.screens import furnish, time_screens
from benchmarks.features.timing import Stopwatch, expect
from benchmarks.features.visitor import Visitor
from benchmarks.features.web import Publisher, fetch_settings
from benchmarks.features.work import Work
from tests.processes import Installation, installation


def time_site(watch: Stopwatch, web: list[Publisher]) -> None:
    with installation(**fetch_settings(web)) as site:
        visitor = Visitor(site.url)
        work = Work(watch, web, visitor, Path(site.folder))
        work.search()
        work.uploads()
        goods, tables, feed = work.goods(), work.tables(), work.feed()
        work.scout()
        time_screens(watch, site, visitor, furnish(watch, visitor, goods, tables, feed))
        facts = tables.count("facts")
        _time_backup(watch, site, f"{goods.count('pages'):,} pages, {facts:,} rows")
        expect("Restored facts", tables.count("facts"), facts)


def _time_backup(watch: Stopwatch, site: Installation, size: str) -> None:
    for command in "backup", "restore":
        with watch.timing(command, "command", size):
            done = site.run(command, f"{site.folder}/benchmark.backup")
        expect(f"The status of gid {command} ({done.stderr[-500:]})", done.returncode, 0)
