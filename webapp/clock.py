"""Chores that must happen without anybody asking. An app lists its own in a `chores` module."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from django.db import close_old_connections
from redis import RedisError

log = logging.getLogger(__name__)


@dataclass
class Chore:
    work: Callable[[], None]
    seconds: float
    due: float = 0


CHORES: list[Chore] = []


def every(seconds: float) -> Callable[[Callable[[], None]], Callable[[], None]]:
    """A chore must be quick, and safe to run in two clocks at once."""

    def register(work: Callable[[], None]) -> Callable[[], None]:
        CHORES.append(Chore(work, seconds))
        return work

    return register


def do_due_chores() -> None:
    for chore in CHORES:
        if chore.due > time.monotonic():
            continue
        chore.due = time.monotonic() + chore.seconds
        try:
            chore.work()
        except RedisError as error:
            log.warning("Redis is out of reach: %s", error)
        except Exception:  # one broken chore must not stop the others
            log.exception("%s failed", chore.work.__name__)
            close_old_connections()
