import contextlib
import fcntl
import os
import socket
from collections.abc import Iterator

import click

from webapp import home
from webapp.launch.database import site_database


@click.command()
@click.option("--port", type=click.IntRange(1, 65534), default=8000, envvar="GID_PORT", show_default=True)
@click.option("--host", default="127.0.0.1", envvar="GID_HOST", show_default=True, help="The address to listen on.")
@click.option("--demo", is_flag=True, help="Also serve the sample sites, on the next port.")
def up(port: int, host: str, demo: bool) -> None:
    """Run the whole site until it is interrupted."""
    from webapp.launch import children
    from webapp.launch.supervisor import Supervisor

    _require_free(host, port)
    _require_sound_fetch_settings()
    redis = [] if os.environ.get("GID_REDIS_URL") else [children.redis()]
    site = [children.web_server(host, port), *children.workers(), children.clock()]
    os.environ["GID_PORT"] = str(port)
    if demo:
        _require_free("127.0.0.1", port + 1)
        _announce_samples(port + 1)
        site.append(children.sample_sites(port + 1))
    _require_browser()

    with _only_user_of_data_dir(), Supervisor() as supervisor:
        supervisor.start(*redis)
        address = _migrate()
        supervisor.wait_until(_redis_answers)
        supervisor.start(*site)
        supervisor.wait_until(lambda: _answers(host, port) and (not demo or _answers("127.0.0.1", port + 1)))
        click.echo(f"Gid is running at {address} with its data in {home.data_dir()}. Ctrl-C stops it.")
        supervisor.keep_alive()


def _require_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise click.ClickException(
            f"Port {port} of {host} cannot be used ({reason}): pick another with --port."
        ) from None


def _require_sound_fetch_settings() -> None:
    from extraction.fetching.settings import FetchSettings
    from extraction.messages import GidError

    try:
        FetchSettings.from_env()
    except GidError as error:
        raise click.ClickException(str(error.message)) from None


def _require_browser() -> None:
    from webapp.launch.browser import find_chromium

    if find_chromium() is None:
        raise click.ClickException(
            "Chromium is missing: install it (apt install chromium, playwright install chromium), or set GID_CHROMIUM."
        )


def _announce_samples(port: int) -> None:
    from webapp import samples

    allowed = filter(None, [os.environ.get("GID_FETCH_ALLOWED_HOSTS"), *samples.hosts(port)])
    os.environ.update(GID_SAMPLES_PORT=str(port), GID_FETCH_ALLOWED_HOSTS=",".join(allowed))


@contextlib.contextmanager
def _only_user_of_data_dir() -> Iterator[None]:
    with (home.data_dir() / "up.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise click.ClickException(
                f"Gid is already running on {home.data_dir()}: stop it, or set GID_DATA_DIR to another folder."
            ) from None
        yield


def _migrate() -> str:
    """Returns the site's address, which is known once the settings are read."""
    from django.conf import settings
    from django.core.management import call_command

    with site_database():
        call_command("migrate", verbosity=0, interactive=False)
    return str(settings.PUBLIC_URL)


def _redis_answers() -> bool:
    from redis import RedisError

    from webapp.queues import redis

    try:
        return bool(redis().ping())
    except RedisError as error:
        if os.environ.get("GID_REDIS_URL"):
            raise click.ClickException(f"Redis cannot be reached; check GID_REDIS_URL: {error}") from None
        return False


def _answers(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
