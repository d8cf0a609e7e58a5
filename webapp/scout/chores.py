from datetime import timedelta

from django.utils import timezone

from extraction.messages import say
from webapp.clock import every
from webapp.queues import is_alive
from webapp.schedules.timed import serve_due
from webapp.scout.jobs import enqueue, queue_of, send_on
from webapp.scout.models import CachedPage, Errand, Scout
from webapp.tasks.chores import MAX_ATTEMPTS, TIME_TO_REACH_REDIS

CACHE_LIFE = timedelta(days=7)


@every(10)
def start_due_rounds() -> None:
    idle = Scout.objects.filter(is_on=True, user__is_active=True).exclude(pk__in=Errand.objects.values("scout"))
    serve_due(idle, lambda scout, _: send_on(scout, Errand.Kind.ROUND))


@every(10)
def revive_errands() -> None:
    now = timezone.now()
    for errand in Errand.objects.filter(queued_at__lt=now - TIME_TO_REACH_REDIS):
        unchanged = Errand.objects.filter(pk=errand.pk, attempt=errand.attempt)
        if is_alive(queue_of(errand), errand.job_id) or not unchanged.update(attempt=errand.attempt + 1, queued_at=now):
            continue
        errand.attempt += 1
        if errand.attempt <= MAX_ATTEMPTS:
            enqueue(errand)
        else:
            problem = say("The work was interrupted several times. Start it again.")
            Scout.objects.filter(pk=errand.scout_id).update(problem=problem)
            errand.delete()


@every(3600)
def expire_cache() -> None:
    CachedPage.objects.filter(fetched_at__lt=timezone.now() - CACHE_LIFE).delete()
