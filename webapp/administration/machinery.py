"""Whether the database, Redis, the workers and the scheduler are there."""

from dataclasses import dataclass, field
from datetime import datetime

import django_rq
from django.conf import settings
from django.db import DatabaseError
from redis import RedisError
from rq import Worker

from accounts.models import Installation
from webapp.queues import redis

CLOCK_KEY = "gid:clock"


@dataclass
class QueueState:
    name: str
    waiting: int
    workers: int


@dataclass
class WorkerState:
    host: str
    pid: int | None
    queues: list[str]
    is_busy: bool
    seen_at: datetime | None


@dataclass
class Machinery:
    redis: bool = False
    scheduler: bool = False
    queues: list[QueueState] = field(default_factory=list)
    workers: list[WorkerState] = field(default_factory=list)

    @property
    def is_staffed(self) -> bool:
        return self.redis and all(it.workers for it in self.queues)


def machinery() -> Machinery:
    try:
        workers = [
            WorkerState(it.hostname or "", it.pid, it.queue_names(), it.get_state() == "busy", it.last_heartbeat)
            for it in Worker.all(redis())
        ]
        queues = [
            QueueState(name, django_rq.get_queue(name).count, sum(name in it.queues for it in workers))
            for name in settings.RQ_QUEUES
        ]
        workers.sort(key=lambda it: (it.host, it.pid or 0))
        return Machinery(True, bool(redis().exists(CLOCK_KEY)), queues, workers)
    except RedisError:
        return Machinery()


def database_answers() -> bool:
    try:
        Installation.objects.exists()
    except DatabaseError:
        return False
    return True
