"""A worker whose job ends with it. Every job can be done again, so none is worth keeping Ctrl-C waiting."""

import contextlib
import gc
import importlib
import os
import signal
import sys
import threading
import time
from types import FrameType

from redis import RedisError
from rq import Queue, Worker
from rq.job import Job

CLOSING_SECONDS = 3
QUIET_SECONDS = 5


class TiedWorker(Worker):
    """Only the job's own process is killed: Playwright's driver then closes Chromium and removes its profile."""

    _killed_pid = 0
    _is_warm = False

    def request_stop(self, signum: int, frame: FrameType | None) -> None:
        if self.horse_pid:
            self._killed_pid = self.horse_pid
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.horse_pid, signal.SIGKILL)
        with contextlib.suppress(RedisError):
            super().request_stop(signum, frame)  # type: ignore[no-untyped-call]

    def teardown(self) -> None:
        with contextlib.suppress(RedisError):
            super().teardown()  # type: ignore[no-untyped-call]
        deadline = time.monotonic() + CLOSING_SECONDS
        with contextlib.suppress(ProcessLookupError, PermissionError):
            while self._killed_pid and time.monotonic() < deadline:
                os.killpg(self._killed_pid, 0)  # the driver is in the job's process group
                time.sleep(0.05)

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, Queue] | None:
        """A worker that people wait for warms up in its first quiet moment, when the site has long been answering."""
        if timeout and not self._is_warm and "interactive" in self.queue_names():
            if taken := super().dequeue_job_and_maintain_ttl(timeout, QUIET_SECONDS):
                return taken
            self._keep_slow_imports(*(name for name in sys.modules if name.endswith(".jobs")))
            self._is_warm = True
        return super().dequeue_job_and_maintain_ttl(timeout, max_idle_time)

    def execute_job(self, job: Job, queue: Queue) -> None:
        super().execute_job(job, queue)
        self._keep_slow_imports((job.func_name or "").rpartition(".")[0])

    def _keep_slow_imports(self, *modules: str) -> None:
        """A job is a fork, so it would make its module's `SLOW_IMPORTS` anew each time."""
        for module in modules:
            for name in getattr(sys.modules.get(module), "SLOW_IMPORTS", ()):
                if name not in sys.modules and not self._stop_requested:
                    importlib.import_module(name)
                    gc.freeze()

    def fork_work_horse(self, job: Job, queue: Queue) -> None:
        self._own_pid = os.getpid()
        super().fork_work_horse(job, queue)

    def main_work_horse(self, job: Job, queue: Queue) -> None:
        threading.Thread(target=self._end_with_worker, daemon=True).start()
        super().main_work_horse(job, queue)

    def _end_with_worker(self) -> None:
        while os.getppid() == self._own_pid:
            time.sleep(0.2)
        os._exit(1)
