"""The command line of each process of the site."""

import shutil
import sys

import click

from webapp import home
from webapp.launch.supervisor import Child

# One worker is always free for a person, and one for a schedule, however long the other runs are.
WORKER_QUEUES = (["interactive"], ["scheduled", "interactive"], ["runs"], ["interactive", "scheduled", "runs"])
MAX_SOCKET_PATH_BYTES = 100


def redis() -> Child:
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        raise click.ClickException(
            "Redis is missing: install it (apt install redis-server, brew install redis), or set GID_REDIS_URL."
        )
    socket = home.redis_socket()
    if len(bytes(socket)) > MAX_SOCKET_PATH_BYTES:
        raise click.ClickException(
            "The data folder's path is too long for a socket: set GID_DATA_DIR to a shorter one."
        )
    options = {"port": "0", "unixsocket": socket, "unixsocketperm": "700", "save": "", "dir": home.data_dir()}
    options["logfile"] = home.data_dir() / "redis.log"
    return Child("Redis", [program, *(word for name, value in options.items() for word in (f"--{name}", str(value)))])


def web_server(host: str, port: int) -> Child:
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    options = "--workers 2 --threads 8 --preload --keep-alive 30 --graceful-timeout 1 --log-level warning"
    return Child("The web server", _python("gunicorn", "--bind", address, *options.split(), "webapp.wsgi"))


def workers() -> list[Child]:
    return [Child(f"The worker for {', '.join(queues)}", _manage("work", *queues)) for queues in WORKER_QUEUES]


def clock() -> Child:
    return Child("The scheduler", _manage("clock"))


def sample_sites(port: int) -> Child:
    return Child("The sample sites", _python("webapp.samples", str(port)))


def _manage(*words: str) -> list[str]:
    return _python("django", *words)


def _python(module: str, *words: str) -> list[str]:
    # -P keeps the current folder's files from standing in for Gid's own modules.
    return [sys.executable, "-P", "-m", module, *words]
