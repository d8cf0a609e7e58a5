"""Keeps child processes alive, and ends them all together."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import click

GRACE_SECONDS = 5
RESTART_PAUSE_SECONDS = 1

# A child runs under this shell, which holds one end of a pipe from us. However we end, SIGKILL included, the pipe
# closes and the shell ends the child, so nothing is left holding the port or the database.
_TIED_TO_PARENT = 'exec 3<&0; (read -r _ <&3; kill -TERM -$$ 2>/dev/null) & exec "$@" </dev/null 3<&-'


@dataclass
class Child:
    name: str
    command: list[str]
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0

    def start(self) -> None:
        self.started_at = time.monotonic()
        # In a session of its own, so that Ctrl-C reaches only the supervisor, which stops the children in order.
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", _TIED_TO_PARENT, "sh", *self.command], stdin=subprocess.PIPE, start_new_session=True
        )

    @property
    def is_dead(self) -> bool:
        return self.process is None or self.process.poll() is not None

    def ask_to_stop(self) -> None:
        if self.process:
            self.process.terminate()

    def reap(self, deadline: float) -> None:
        if self.process is None:
            return
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(max(deadline - time.monotonic(), 0))
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


class Supervisor:
    def __init__(self) -> None:
        self._groups: list[list[Child]] = []

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: sys.exit(0))
        return self

    def start(self, *children: Child) -> None:
        """Children started together stop together, before those that were started earlier."""
        self._groups.append(list(children))
        for child in children:
            child.start()

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        while not is_ready():
            for child in self._dead():
                raise click.ClickException(f"{child.name} stopped as it started; its message is above.")
            time.sleep(0.05)

    def keep_alive(self) -> None:
        while True:
            time.sleep(0.2)
            for child in self._dead():
                if time.monotonic() - child.started_at > RESTART_PAUSE_SECONDS:
                    click.echo(f"{child.name} stopped; starting it again.", err=True)
                    child.reap(deadline=0)
                    child.start()

    def __exit__(self, *_: object) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        for group in reversed(self._groups):
            deadline = time.monotonic() + GRACE_SECONDS
            for child in group:
                child.ask_to_stop()
            for child in group:
                child.reap(deadline)

    def _dead(self) -> list[Child]:
        return [child for group in self._groups for child in group if child.is_dead]
