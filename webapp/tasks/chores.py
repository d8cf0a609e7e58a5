from datetime import timedelta
from typing import cast

from django.utils import timezone

from extraction.messages import say
from webapp.clock import every
from webapp.queues import QueueName, is_alive
from webapp.tasks.jobs import enqueue, fail
from webapp.tasks.models import Task

MAX_ATTEMPTS = 3
TIME_TO_REACH_REDIS = timedelta(seconds=5)


@every(5)
def revive_tasks() -> None:
    now = timezone.now()
    for task in Task.objects.filter(state=Task.State.OPEN, queued_at__lt=now - TIME_TO_REACH_REDIS):
        if is_alive(cast(QueueName, task.queue), task.job_id):
            continue
        unchanged = Task.objects.filter(pk=task.pk, state=Task.State.OPEN, attempt=task.attempt)
        task.attempt += 1
        if not unchanged.update(attempt=task.attempt, queued_at=now):
            continue
        if task.attempt > MAX_ATTEMPTS:
            fail(task, say("The work was interrupted several times. Start it again."))
        else:
            enqueue(task)
