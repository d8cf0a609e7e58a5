"""The database holds the truth; Redis only wakes the workers."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, cast

import django_rq
from django.db import transaction
from redis import Redis, RedisError
from rq import Queue
from rq.job import Job

log = logging.getLogger(__name__)

QueueName = Literal["interactive", "scheduled", "runs"]
LOCK_SECONDS = 5  # for which a clock that was killed holds up the others
SECONDS_TO_START = 90  # as long as RQ itself trusts a silent worker
NOTE_SECONDS = 24 * 3600  # longer than any chore waits between two looks at its job


def redis() -> Redis:
    connection: Redis = django_rq.get_connection("interactive")
    return connection


def wake(queue: QueueName, job: Callable[..., None], *ids: int, job_id: str | None = None, timeout: int = 900) -> None:
    """Queue a job once the transaction commits. If Redis is down, a chore queues the job again later."""

    def enqueue() -> None:
        with _or_later(job):
            django_rq.get_queue(queue).enqueue(job, *ids, job_id=job_id, job_timeout=timeout, result_ttl=0)

    transaction.on_commit(enqueue)


def wake_once(queue: QueueName, job: Callable[..., None], *ids: int, timeout: int = 900) -> None:
    """Queue a job unless the same one is waiting or being worked on, however many clocks ask at once."""
    job_id = "-".join(map(str, (job.__name__, *ids)))

    def enqueue() -> None:
        with _or_later(job), redis().lock(f"waking:{job_id}", timeout=LOCK_SECONDS):
            if not is_alive(queue, job_id):
                wake(queue, job, *ids, job_id=job_id, timeout=timeout)

    transaction.on_commit(enqueue)


@contextmanager
def _or_later(job: Callable[..., None]) -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        log.warning("%s waits for Redis: %s", job.__name__, error)


def is_alive(queue: QueueName, job_id: str) -> bool:
    """Whether the job is waiting or being worked on."""
    jobs = django_rq.get_queue(queue)
    jobs.started_job_registry.cleanup()  # marks as failed the jobs of workers that were killed
    job = jobs.fetch_job(job_id)
    if job is None or (status := job.get_status(refresh=False)) not in ("queued", "started"):
        return False
    if status == "queued" and _was_dropped(jobs, job):
        jobs.intermediate_queue.remove(job_id)  # or RQ would later fail the next job of this id
        job.delete()
        return False
    return True


def _was_dropped(jobs: Queue, job: Job) -> bool:
    """A worker takes a job, and marks it as started a moment later. If it dies in between, the job stays "queued"."""
    if jobs.get_job_position(job.id) is not None:
        return False
    note, now = f"taken:{job.id}:{job.enqueued_at}", time.time()
    redis().set(note, now, nx=True, ex=NOTE_SECONDS)
    return now - float(cast(bytes | None, redis().get(note)) or now) > SECONDS_TO_START
