"""Runs from the site, measured on a real `gid up` of their own. Linux only. From the checkout's root:

    python -m benchmarks.runs speed [--spec SPEC.json --url 'http://127.0.0.1:8765/item/{}' --first 0]
    python -m benchmarks.runs workers
    python -m benchmarks.runs users

Put `python -m tests.postgres` before any of them to use PostgreSQL.
"""

import asyncio
import contextlib
import json
import os
import resource
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, urlopen

import click
import django
import msgspec
import psutil
from aiohttp import web

from extraction.specs.files import load_spec
from extraction.specs.format import FORMAT, Spec
from tests.processes import GID, Installation, installation, until
from tests.teaching import PRODUCT, field, teach
from webapp.home import use_site_settings
from webapp.samples import site_url

if TYPE_CHECKING:  # models load only once the installation is known
    from webapp.projects.models import Project


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option(
    "--spec", "given", type=click.Path(exists=True, path_type=Path), help="Without it, the sample shop is read."
)
@click.option("--url", help="An address with {} for the page's number.")
@click.option("--first", default=10001)
@click.option("--pages", default=5000)
@click.option("--concurrency", default=16)
@click.option("--rounds", default=5, help="The first run of each of the two workers also pays for its imports.")
def speed(given: Path | None, url: str | None, first: int, pages: int, concurrency: int, rounds: int) -> None:
    """The same pages through `gid extract` and through the site, in turn."""
    with running(GID_FETCH_CONCURRENCY=str(concurrency), GID_FETCH_ALLOWED_HOSTS=urlsplit(url or "").netloc) as site:
        url = url or site_url("shop", site.samples_port) + "product/{}/"
        urls = [url.format(first + number) for number in range(pages)]
        spec = load_spec(given.read_bytes()) if given else PRODUCT
        spec_file, sources, out = (Path(site.folder, name) for name in ("spec.json", "sources.jsonl", "out.jsonl"))
        spec_file.write_bytes(msgspec.json.encode(spec))
        sources.write_text("".join(json.dumps({"source": url}) + "\n" for url in urls))
        by_clock, by_cpu = [], []
        for _ in range(rounds):
            began, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            subprocess.run([GID, "extract", spec_file, sources, "-o", out], capture_output=True, check=True)
            alone = time.perf_counter() - began, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
            project, used = new_project(spec, urls), cpu_seconds(site)
            seconds = timed_run(project, len(out.read_text().splitlines()))
            time.sleep(2)  # a job's CPU time is counted when it has exited
            cpu = cpu_seconds(site) - used
            print(f"command {alone[0]:.1f} s ({alone[1]:.1f} s of CPU), site {seconds:.1f} s ({cpu:.1f} s of CPU)")
            by_clock.append(alone[0] / seconds)
            by_cpu.append(alone[1] / cpu)
        clock, cpu = statistics.median(by_clock), statistics.median(by_cpu)
        print(f"The site's rate is {clock:.0%} of the command's by the clock, and {cpu:.0%} by CPU time")


@main.command()
@click.option("--sites", default=64)
@click.option("--pages", default=16, help="On each site.")
@click.option("--latency", default=2.0, help="Seconds.")
def workers(sites: int, pages: int, latency: float) -> None:
    """One worker against four, on sites that are slow to send their data."""
    ports = slow_sites(sites, latency)
    urls = [f"http://127.0.0.1:{port}/{number}" for port in ports for number in range(pages)]
    hosts = ",".join(f"127.0.0.1:{port}" for port in ports)
    with running(GID_FETCH_ALLOWED_HOSTS=hosts, GID_FETCH_DELAY="0.5") as site, contextlib.ExitStack() as stack:
        from rq import Worker

        from webapp.queues import redis

        def count() -> int:
            return sum("runs" in worker.queue_names() for worker in Worker.all(redis()))

        def add_worker() -> None:
            process = stack.enter_context(subprocess.Popen([GID, "manage", "work", "runs"]))
            stack.callback(process.terminate)

        until(lambda: count() == 2)
        assert site.process
        # The site's two are stopped, and its supervisor with them, so that only those started here take jobs.
        site.process.send_signal(signal.SIGSTOP)
        stack.callback(site.process.send_signal, signal.SIGCONT)
        for child in psutil.Process(site.process.pid).children():
            if "runs" in child.cmdline():
                child.terminate()
        until(lambda: count() == 0)
        seconds = {}
        for wanted in (1, 4):
            for _ in range(wanted - count()):
                add_worker()
            until(lambda wanted=wanted: count() == wanted)
            seconds[wanted] = timed_run(new_project(Spec(FORMAT, (field("text", "//p"),)), urls), len(urls))
            print(f"{wanted} at work: {seconds[wanted]:.1f} s")
        print(f"Four workers are {seconds[1] / seconds[4]:.1f} times as fast as one")


@main.command()
@click.option("--count", default=20)
@click.option("--pages", default=5000)
def users(count: int, pages: int) -> None:
    """People who read and write without a pause, for as long as a run goes at full speed."""
    with running(GID_FETCH_CONCURRENCY="16") as site, ThreadPoolExecutor(count) as pool:
        shop = site_url("shop", site.samples_port)
        project = new_project(PRODUCT, [f"{shop}product/{10001 + number}/" for number in range(pages)])
        is_over = threading.Event()
        projects = [new_project(PRODUCT, [shop]) for _ in range(count)]
        busy = [pool.submit(be_busy, site.url, session_in(own), own, project, is_over) for own in projects]
        try:
            print(f"The run took {timed_run(project, pages):.1f} s")
        finally:
            is_over.set()
        answers = [answer for person in busy for answer in person.result()]
        seconds = sorted(seconds for _, seconds in answers)
        print(f"{len(answers)} requests, {sum(status >= 400 for status, _ in answers)} errors")
        print(f"median {statistics.median(seconds):.2f} s, slowest {seconds[-1]:.2f} s")
        print(f"'database is locked' in the log: {site.log.read_text().count('database is locked')} times")


@contextlib.contextmanager
def running(**settings: str) -> Iterator[Installation]:
    """An installation, with this process set up as one more of its own."""
    if database := os.environ.get("GID_DATABASE_URL"):
        settings["GID_DATABASE_URL"] = database
    with installation(**settings) as site:
        os.environ.update(site.env)
        use_site_settings()
        django.setup()
        yield site


def new_project(spec: Spec, urls: list[str]) -> "Project":
    from accounts.models import User

    user = User.objects.first() or User.objects.create_user("benchmark@example.org", "a long password")
    project = user.own_workspace.projects.create(name="Benchmark", created_by=user)
    teach(project, spec, urls)
    return project


def timed_run(project: "Project", rows: int) -> float:
    from webapp.runs.starting import start_run

    began = time.perf_counter()
    run = start_run(project)
    while run.is_going and not run.problem:
        time.sleep(0.1)
        run.refresh_from_db()
    if run.row_count != rows:
        sys.exit(f"{run.row_count} rows instead of {rows}: {run.problem or run.pages.exclude(reason=None)[0].reason}")
    return time.perf_counter() - began


def cpu_seconds(site: Installation) -> float:
    """Of the site's processes and of all that they have waited for, without the sample sites."""
    assert site.process
    children = psutil.Process(site.process.pid).children()
    return float(sum(sum(child.cpu_times()[:4]) for child in children if "webapp.samples" not in child.cmdline()))


def slow_sites(count: int, latency: float) -> list[int]:
    async def answer(request: web.BaseRequest) -> web.Response:
        if request.path == "/robots.txt":
            raise web.HTTPNotFound
        await asyncio.sleep(latency)
        return web.Response(text=request.path)

    async def start() -> list[int]:
        runner = web.ServerRunner(web.Server(answer))
        await runner.setup()
        for _ in range(count):
            await web.TCPSite(runner, "127.0.0.1", 0).start()
        return [port for _, port in runner.addresses]

    loop = asyncio.new_event_loop()
    ports = loop.run_until_complete(start())
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return ports


def session_in(project: "Project") -> str:
    from django.test import Client

    client = Client()
    assert project.created_by
    client.force_login(project.created_by, backend="django.contrib.auth.backends.ModelBackend")
    return client.cookies["sessionid"].value


def be_busy(
    address: str, session: str, own: "Project", watched: "Project", is_over: threading.Event
) -> list[tuple[int, float]]:
    """Adds a parameter to a project of their own, then looks at the run and its facts, over and over."""
    token, answers = "x" * 32, list[tuple[int, float]]()
    headers = {"Cookie": f"sessionid={session}; csrftoken={token}", "X-CSRFToken": token}
    while not is_over.is_set():
        added = urlencode({"names": f"Parameter {len(answers) % 60}"}).encode()
        steps = [(own, "parameters/add/", added), (watched, "runs/progress/", None), (watched, "facts/", None)]
        for project, path, body in steps:
            began = time.perf_counter()
            try:
                status = urlopen(Request(f"{address}/projects/{project.pk}/{path}", body, headers)).status
            except HTTPError as error:
                status = error.code
            answers.append((status, time.perf_counter() - began))
    return answers


if __name__ == "__main__":
    main()
