import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest

from tests.processes import GID, free_port_pair, installation, until
from webapp.samples import site_url

START = """
from accounts.models import User
from tests.teaching import PRODUCT, teach
from webapp.runs.starting import start_run
project = User.objects.create_user("a@example.org", "a long password").own_workspace.projects.create(name="Lamps")
teach(project, PRODUCT, [f"{shop}product/{{id}}/" for id in range(10001, 10191)])
start_run(project)
"""


def refusal(folder, port=None, **settings):
    """The one line with which `gid up` declines to start."""
    command = [GID, "up", "--demo", "--port", str(port or free_port_pair())]
    env = {**os.environ, "GID_DATA_DIR": str(folder), **settings}
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=100, check=False)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    return line


@pytest.fixture
def folder():
    return Path(os.environ["GID_DATA_DIR"], "up")


@pytest.mark.parametrize("offset", [0, 1])
def test_a_busy_port_gets_a_line_that_names_the_fix(folder, offset):
    port = free_port_pair()
    with socket.create_server(("127.0.0.1", port + offset)):
        line = refusal(folder, port)
    assert f"Port {port + offset}" in line
    assert "--port" in line


def test_a_missing_program_or_service_gets_a_line_that_names_the_fix(folder):
    assert "install it (apt install redis-server" in refusal(folder, PATH=str(Path(sys.executable).parent))
    assert "install it (apt install chromium" in refusal(folder, GID_CHROMIUM=str(folder / "none"))
    assert "check GID_REDIS_URL" in refusal(folder, GID_REDIS_URL=f"unix://{folder}/none")
    assert "check GID_DATABASE_URL" in refusal(folder, GID_DATABASE_URL=f"postgres://gid@/gid?host={folder}")
    assert "GID_FETCH_DELAY" in refusal(folder, GID_FETCH_DELAY="slow")


def test_dead_children_are_started_again_and_nothing_outlives_the_site_even_in_the_middle_of_a_run():
    def has_browser():
        return any("chrom" in it.name() for it in site.processes() if it.is_running())

    def answers():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", site.port)) == 0

    with installation(GID_FETCH_DELAY="0.5") as site:
        assert "already running" in refusal(site.folder)
        supervisor = psutil.Process(site.process.pid)
        children = supervisor.children()
        for child in children:
            child.kill()
        until(lambda: len(set(supervisor.children()) - set(children)) == len(children))
        until(answers)
        assert urlopen(f"{site.url}/account/register/").status == 200

        site.python(START.format(shop=site_url("shop", site.samples_port)))
        until(has_browser)
        site.stop(signal.SIGINT)
        assert (site.process.returncode, site.processes()) == (0, [])
        assert "Traceback" not in site.log.read_text(), site.log.read_text()

        site.start()
        until(has_browser)
        site.stop(signal.SIGKILL)
        until(lambda: not site.processes(), seconds=30)
