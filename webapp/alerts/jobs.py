"""One attempt at a delivery. Its row says when the next is due, so retries outlive workers and Redis."""

from collections.abc import Callable
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from extraction.messages import GidError, say
from webapp.alerts import mail, telegram, webhook
from webapp.alerts.models import Channel, Delivery
from webapp.alerts.notifying import may_hear, speaking_to
from webapp.alerts.sending import PassingError
from webapp.faults import OWN_FAULT

LEASE = timedelta(minutes=2)  # after which an attempt that nobody finished is made again
PAUSES = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 360, 960)]
SENDERS: dict[str, Callable[[Delivery], None]] = {
    Channel.Kind.EMAIL: mail.send,
    Channel.Kind.TELEGRAM: telegram.send,
    Channel.Kind.WEBHOOK: webhook.send,
}


def deliver(delivery_id: int, attempts_so_far: int) -> None:
    row = Delivery.objects.filter(pk=delivery_id, state=Delivery.State.WAITING)
    if not row.filter(attempts=attempts_so_far).update(attempts=F("attempts") + 1, due_at=timezone.now() + LEASE):
        return
    delivery = row.select_related("notice__project", "channel__user").get()
    try:
        _send(delivery)
    except GidError as error:
        if isinstance(error, PassingError) and attempts_so_far < len(PAUSES) and not delivery.notice.is_test:
            pause = max(PAUSES[attempts_so_far], timedelta(seconds=error.wait))
            row.update(due_at=timezone.now() + pause, problem=error.message)
        else:
            row.update(state=Delivery.State.FAILED, problem=error.message)
    except Exception:
        row.update(state=Delivery.State.FAILED, problem=OWN_FAULT)
        raise
    else:
        row.update(state=Delivery.State.SENT, problem=None)


def _send(delivery: Delivery) -> None:
    user = delivery.channel.user
    if not may_hear(user, delivery.notice.project):
        raise GidError(say("You no longer have access to the project."))
    with speaking_to(user):
        SENDERS[delivery.channel.kind](delivery)
