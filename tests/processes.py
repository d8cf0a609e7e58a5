"""A real `gid up` on a data folder and ports of its own."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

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
    def log(self):
        return Path(self.env["GID_DATA_DIR"], "output.log")

    def start(self):
        with self.log.open("a") as log:
            command = [GID, "up", "--demo", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, stderr=log, text=True)
        assert self.url in self.process.stdout.readline(), self.log.read_text()

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        self.process.wait(30)
        self.process.stdout.close()

    def run(self, *words):
        return subprocess.run([GID, *words], env=self.env, capture_output=True, text=True, check=False)


@contextlib.contextmanager
def installation(**settings):
    folder = tempfile.mkdtemp(prefix="gid-", dir="/tmp")  # short, for the sake of the socket in it
    env = {**os.environ, "GID_DATA_DIR": folder, "GID_FETCH_LISTED_ONLY": "1", "GID_FETCH_DELAY": "0", **settings}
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
