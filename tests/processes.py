"""A real `gid up` on a data folder and ports of its own."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = str(Path(__file__).parent.parent)
GID = str(Path(sys.executable).with_name("gid"))


@dataclass
class Installation:
    port: int
    env: dict
    process: subprocess.Popen | None = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def samples_port(self):
        return self.port + 1

    @property
    def folder(self):
        return os.path.realpath(self.env["GID_DATA_DIR"])

    @property
    def log(self):
        return Path(self.folder, "output.log")

    def start(self):
        with self.log.open("a") as log:
            command = [GID, "up", "--demo", "--port", str(self.port)]
            self.process = subprocess.Popen(
                command, env=self.env, cwd=self.folder, stdout=subprocess.PIPE, stderr=log, text=True
            )
        assert self.url in self.process.stdout.readline(), self.log.read_text()

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        self.process.wait(30)
        self.process.stdout.close()

    def run(self, *words):
        return subprocess.run([GID, *words], env=self.env, capture_output=True, text=True, check=False)

    def python(self, code):
        """Runs it inside the site, with this checkout's tests importable. Gives the JSON that it prints."""
        done = self.run("manage", "shell", "-v", "0", "-c", f"import json, sys; sys.path.append({ROOT!r})\n{code}")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout or "null")

    def processes(self):
        """This installation's living processes, detached and orphaned ones too."""
        return [it for it in psutil.process_iter() if self._owns(it)]

    def _owns(self, process):
        # Chromium and Redis write over their environment, but they keep their folder.
        with contextlib.suppress(psutil.Error):
            return process.cwd() == self.folder and process.status() != psutil.STATUS_ZOMBIE


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


@contextlib.contextmanager
def installation(**settings):
    folder = tempfile.mkdtemp(prefix="gid-", dir="/tmp")  # short, for the sake of the socket in it
    own = {name: value for name, value in os.environ.items() if name not in ("GID_DATABASE_URL", "GID_REDIS_URL")}
    env = {**own, "GID_DATA_DIR": folder, "GID_FETCH_LISTED_ONLY": "1", "GID_FETCH_DELAY": "0", **settings}
    env["TMPDIR"] = folder  # a killed Chromium leaves its profile there
    site = Installation(free_port_pair(), env)
    try:
        site.start()
        yield site
    finally:
        site.stop()
        shutil.rmtree(folder)


def free_port_pair():
    while True:
        with socket.create_server(("127.0.0.1", 0)) as first, contextlib.suppress(OSError):
            port = first.getsockname()[1]
            socket.create_server(("127.0.0.1", port + 1)).close()
            return port
