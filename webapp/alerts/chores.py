from datetime import timedelta

from django.utils import timezone

from webapp.alerts.jobs import LEASE, deliver
from webapp.alerts.models import Delivery, Notice
from webapp.clock import every
from webapp.queues import wake

NOTICE_LIFE = timedelta(days=180)
QUEUED_AT_ONCE = 5  # the queue is the one that people wait on


@every(1)
def queue_deliveries() -> None:
    now = timezone.now()
    due = Delivery.objects.filter(state=Delivery.State.WAITING, due_at__lte=now)
    for pk, attempts in list(due.order_by("due_at").values_list("pk", "attempts")[:QUEUED_AT_ONCE]):
        if due.filter(pk=pk).update(due_at=now + LEASE):
            wake("interactive", deliver, pk, attempts)


@every(3600)
def forget_old_notices() -> None:
    Notice.objects.filter(created_at__lt=timezone.now() - NOTICE_LIFE).delete()
