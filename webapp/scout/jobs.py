"""Errands. A project's tasks would not do: teammates see those."""

from django.db import IntegrityError, transaction

from extraction.messages import GidError, Message
from webapp.faults import OWN_FAULT
from webapp.queues import QueueName, wake
from webapp.scout.models import Errand, Scout
from webapp.tasks.models import CancelledError

TIMEOUT_SECONDS = 3600
SLOW_IMPORTS = ("webapp.scout.scouting",)


@transaction.atomic
def send_on(scout: Scout, kind: Errand.Kind) -> None:
    """One that still waits for a worker will see the latest changes too."""
    if not scout.errands.filter(kind=kind, stage__isnull=True).exists():
        enqueue(scout.errands.create(kind=kind))


def queue_of(errand: Errand) -> QueueName:
    return "runs" if errand.kind == Errand.Kind.ROUND else "interactive"


def enqueue(errand: Errand) -> None:
    wake(queue_of(errand), perform, errand.pk, job_id=errand.job_id, timeout=TIMEOUT_SECONDS)


def report(errand: Errand, stage: Message) -> None:
    """Stopping or erasing the scout deletes the errand, and the worker finds that out here."""
    if not Errand.objects.filter(pk=errand.pk).update(stage=stage):
        raise CancelledError


def perform(errand_id: int) -> None:
    from webapp.scout.scouting import carry_out  # scikit-learn is slow to import, and views import this module

    errand = Errand.objects.filter(pk=errand_id).select_related("scout__user").first()
    if errand is None:
        return
    scout = Scout.objects.filter(pk=errand.scout_id)
    try:
        carry_out(errand)
    except CancelledError:
        pass
    except GidError as error:
        scout.update(problem=error.message)
    except Exception as error:
        was_erased = not scout.update(problem=OWN_FAULT)
        if not (was_erased and isinstance(error, IntegrityError | Scout.DoesNotExist)):
            raise
    finally:
        Errand.objects.filter(pk=errand_id).delete()
