import json
import os
import socket
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner
from hypothesis import settings

# No test, and no page that a test opens, may reach a host that the test did not list.
os.environ["GID_FETCH_LISTED_ONLY"] = "1"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def gid():
    """Runs the command in this process. The result's `lines` are its parsed answers."""
    from webapp.cli import main

    def run(*words, stdin=None):
        result = CliRunner().invoke(main, [str(word) for word in words], input=stdin, catch_exceptions=False)
        result.lines = [json.loads(line) for line in result.stdout.split("\n") if line.startswith("{")]
        return result

    return run


@pytest.fixture(scope="session")
def samples():
    """The port of the running sample sites, which the guard then allows."""
    from webapp.samples import hosts

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([sys.executable, "-m", "webapp.samples", str(port)]) as server:
        while True:
            assert server.poll() is None, "the sample sites did not start"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        allowed = os.environ.get("GID_FETCH_ALLOWED_HOSTS", "").split(",")
        os.environ["GID_FETCH_ALLOWED_HOSTS"] = ",".join(filter(None, [*allowed, *hosts(port)]))
        yield port
        server.terminate()
