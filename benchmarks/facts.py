"""Times the facts' screens and exports on a big fact base: `python -m benchmarks.facts [--facts N] [--data FOLDER]`.

Half-hourly weather of 1,000 cities is recorded as a run would record it. Then each address is asked for through the
real views, with a new database connection as on the site. GID_DATABASE_URL selects PostgreSQL.
"""

import argparse
import multiprocessing
import os
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

import django
import psutil

from extraction.specs.format import FORMAT, Field, Spec
from extraction.values.types import Kind, Value, ValueType

if TYPE_CHECKING:  # models load only once the data folder is known
    from webapp.projects.models import Project

CITIES = 1000
START = datetime(2026, 1, 1, tzinfo=UTC)
SKIES = ("Ясно", "Облачно с прояснениями", "Пасмурно", "Небольшой дождь", "Снег")
KINDS = {
    "Город": "text",
    "Небо": "text",
    "Температура": "decimal",
    "Ветер": "decimal",
    "Давление": "integer",
    "Влажность": "integer",
    "День": "date",
    "Осадки": "boolean",
}


def weather(chance: random.Random, city: int, at: datetime) -> tuple[Value, ...]:
    temperature, wind = Decimal(chance.randint(-300, 350)) / 10, Decimal(chance.randint(0, 200)) / 10
    pressure, humidity = chance.randint(720, 780), chance.randint(20, 100)
    return f"Город {city}", chance.choice(SKIES), temperature, wind, pressure, humidity, at.date(), humidity > 80


def build(count: int) -> None:
    from accounts.models import User
    from webapp.facts.recording import FactCell, PageRows, record_rows
    from webapp.marking.versions import save_version
    from webapp.runs.models import RunPage

    user = User.objects.create_user("benchmark@example.org", "a long password")
    project = user.own_workspace.projects.create(name="Погода")
    binding = {name: project.parameters.create(name=name, kind=kind).pk for name, kind in KINDS.items()}
    spec = Spec(FORMAT, tuple(Field(name, type=ValueType(Kind(kind))) for name, kind in KINDS.items()))
    version = save_version(
        project.classes.create(name="Города", signature=()), spec, binding, base_id=None, author=None
    )
    pages = [RunPage(pk=city + 1, url=f"https://weather.example/city-{city}/") for city in range(CITIES)]
    chance, spent = random.Random(1), 0.0
    for number in range(count // CITIES):
        at = START + timedelta(minutes=30 * number)
        run = project.runs.create(number=number + 1, state="finished", started_at=at, finished_at=at, announced=True)
        batch = []
        for city, page in enumerate(pages):
            cells = [FactCell([str(value)], value, None, 1, [100]) for value in weather(chance, city, at)]
            row, seen = dict(zip(KINDS, cells, strict=True)), at + timedelta(seconds=city / 10)
            batch.append(PageRows(page, version, [row], seen, "http", f"Погода в городе {city}"))
        began = time.process_time()
        record_rows(run, batch)
        spent += time.process_time() - began
    print(f"{'recording':<34}{count / spent:>8,.0f} facts a CPU second")


def ask(address: str) -> tuple[float, float]:
    """Seconds on the clock, and of CPU: this process's, with those of PostgreSQL if it is on this machine."""
    from django.db import connection
    from django.test import Client

    from accounts.models import User

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get(), backend="django.contrib.auth.backends.ModelBackend")
    server = local_server()
    connection.close()
    cpu, began = cpu_seconds(server), time.perf_counter()
    response = client.get(address)
    assert response.status_code == 200, response
    for _ in response:
        pass
    wall = time.perf_counter() - began
    connection.close()
    return wall, cpu_seconds(server) - cpu


def local_server() -> psutil.Process | None:
    from django.db import connection

    if connection.vendor == "postgresql" and connection.connection.info.host.startswith("/"):
        return psutil.Process(connection.connection.info.backend_pid).parent()
    return None


def cpu_seconds(server: psutil.Process | None) -> float:
    """A connection's process and its parallel helpers are counted once they have ended."""
    if server is None:
        return time.process_time()
    time.sleep(0.3)
    return time.process_time() + float(sum(server.cpu_times()[2:4]))


def time_screens(project: "Project") -> None:
    column = {it.name: f"p{it.pk}" for it in project.parameters.all()}
    air, sky, city = column["Температура"], column["Небо"], column["Город"]
    addresses = {
        "now": "",
        "history": "?view=history",
        "history, page 100": "?view=history&page=100",
        "sorted by a number": f"?view=history&sort=-{air}",
        "sorted by text": f"?view=history&sort={city}",
        "filtered, many match": f"?view=history&{sky}=дождь",
        "filtered, none match": f"?view=history&{city}=нет",
        "filtered twice and sorted": f"?view=history&{sky}=дождь&{air}=>10&sort={column['Ветер']}",
        "as of a date, sorted": f"?view=at&at=2026-01-20&sort={air}",
        "count, asked for afterwards": f"count/?view=history&{sky}=дождь",
        "changes": "changes/",
        "chart of 30 lines": "chart/",
    }
    for name, address in addresses.items():
        wall, cpu = zip(*(ask(f"/projects/{project.pk}/facts/{address}") for _ in range(3)), strict=True)
        print(f"{name:<34}{statistics.median(wall) * 1000:>8.0f} ms{statistics.median(cpu) * 1000:>8.0f} ms of CPU")


def time_export(project: "Project", format_key: str) -> None:
    ask("/")  # the site's modules are loaded by its first request
    wall, cpu = ask(f"/projects/{project.pk}/facts/download/?view=history&format={format_key}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    count = project.facts.filter(revised=True).count()
    print(f"{format_key:<34}{count / wall:>8,.0f} rows/s{count / cpu:>10,.0f} a CPU second{peak:>6.0f} MB at most")


def apart(work: Callable[..., None], *arguments: object) -> None:
    """In a process of its own, so that its memory is its own."""
    from django.db import connection

    connection.close()
    process = multiprocessing.get_context("fork").Process(target=work, args=arguments)
    process.start()
    process.join()
    if process.exitcode:
        raise SystemExit(process.exitcode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--facts", type=int, default=1_000_000)
    parser.add_argument("--data", help="a folder to keep the fact base in, and to take it from the next time")
    parser.add_argument("--no-exports", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(GID_DATA_DIR=options.data or folder, DJANGO_SETTINGS_MODULE="webapp.settings")
        django.setup()
        from django.core.management import call_command

        from webapp.projects.models import Project

        call_command("migrate", verbosity=0)
        if not Project.objects.exists():
            apart(build, options.facts)
        apart(time_screens, Project.objects.get())
        for format_key in () if options.no_exports else ("csv", "dbf"):
            apart(time_export, Project.objects.get(), format_key)


if __name__ == "__main__":
    main()
