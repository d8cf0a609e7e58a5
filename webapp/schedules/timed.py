"""Anything that repeats: inherit `Timed`, and call `serve_due` from a chore."""

import logging
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple, TypeVar

import msgspec
from django.db import models, transaction
from django.utils import timezone

from extraction.messages import GidError, Message, say
from webapp.fields import struct_field
from webapp.schedules.timing import Timing

log = logging.getLogger(__name__)


class Timed(models.Model):
    timing: Timing | None = struct_field(Timing, null=True)  # none while it is switched off
    next_at = models.DateTimeField(null=True, db_index=True)
    problem: Message | None = struct_field(Message, null=True)  # why the last slot gave nothing

    class Meta:
        abstract = True

    def set_timing(self, timing: Timing | None) -> None:
        """The caller saves. Setting the same timing again keeps a slot that is already due."""
        if timing != self.timing or self.next_at is None:
            self.next_at = next(timing.slots(timezone.now())) if timing else None
        self.timing, self.problem = timing, None


class Due(NamedTuple):
    slot: datetime  # the latest one that has come
    missed: list[datetime]  # those before it that were never served


T = TypeVar("T", bound=Timed)


def serve_due(things: models.QuerySet[T], serve: Callable[[T, Due], None]) -> None:
    """Calls `serve` once for each thing that is due, however many clocks are at it and however late it is.

    `serve` shares a transaction with the claim of the slot, so it should only write rows and wake a worker. Its
    `GidError` spends the slot and becomes the thing's `problem`. After any other fault the slot is tried again.
    """
    now = timezone.now()
    for pk in list(things.filter(next_at__lte=now).order_by("next_at").values_list("pk", flat=True)):
        try:
            _claim(things.filter(pk=pk), now, serve)
        except Exception:  # one broken schedule must not stop the others
            log.exception("%s %s could not be served", things.model.__name__, pk)


@transaction.atomic
def _claim(one: models.QuerySet[T], now: datetime, serve: Callable[[T, Due], None]) -> None:
    try:
        thing = one.filter(next_at__lte=now).select_for_update(of=["self"]).first()
        if thing is None or thing.next_at is None or thing.timing is None:
            return
        come, slots = [thing.next_at], thing.timing.slots(thing.next_at)
        while (next_at := next(slots)) <= now:
            come.append(next_at)
    except (GidError, msgspec.DecodeError):
        one.update(timing=None, next_at=None, problem=say("The schedule cannot be read any more. Set it again."))
        return
    row = one.model._default_manager.filter(pk=thing.pk)
    row.update(next_at=next_at, problem=None)
    thing.next_at, thing.problem = next_at, None
    try:
        with transaction.atomic():
            serve(thing, Due(come[-1], come[:-1]))
    except GidError as error:
        row.update(problem=error.message)
