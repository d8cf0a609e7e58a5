from collections.abc import Callable
from typing import Any, cast

from django.db.models import QuerySet
from django.utils.module_loading import import_string

from extraction.messages import GidError, Message
from webapp.faults import OWN_FAULT
from webapp.projects.models import Project
from webapp.queues import QueueName, wake
from webapp.tasks.models import CancelledError, Task

TIMEOUT_SECONDS = 6 * 3600


def start_task(
    project: Project, stage: Message, work: Callable[..., None], queue: QueueName = "interactive", **arguments: Any
) -> Task:
    """A worker calls `work(task, **arguments)`, twice if it dies the first time. The arguments must be JSON."""
    task = project.tasks.create(work=_name_of(work), arguments=arguments, queue=queue, stage=stage)
    enqueue(task)
    return task


def tasks_doing(work: Callable[..., None], project: Project) -> QuerySet[Task]:
    return project.tasks.filter(work=_name_of(work))


def _name_of(work: Callable[..., None]) -> str:
    return f"{work.__module__}.{work.__name__}"


def enqueue(task: Task) -> None:
    wake(cast(QueueName, task.queue), perform, task.pk, job_id=task.job_id, timeout=TIMEOUT_SECONDS)


def perform(task_id: int) -> None:
    task = Task.objects.filter(pk=task_id, state=Task.State.OPEN).select_related("project").first()
    if task is None:
        return
    try:
        import_string(task.work)(task, **task.arguments)
    except CancelledError:
        return
    except GidError as error:
        fail(task, error.message)
    except Exception:
        fail(task, OWN_FAULT)
        raise
    else:
        _close(task, Task.State.DONE)


def fail(task: Task, reason: Message) -> None:
    task.notes.append(reason)
    _close(task, Task.State.FAILED)


def _close(task: Task, state: Task.State) -> None:
    row = Task.objects.filter(pk=task.pk)
    if task.notes:
        row.update(state=state, notes=task.notes)
    else:
        row.delete()
