"""History derived anew from the observations, after a change of the key or of a type, or after an import.

It goes in short transactions, so runs and readers carry on. A run that writes meanwhile leaves its rows to it.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from django.db import transaction

from extraction.messages import say
from webapp.bulk import IDS_A_QUERY, chunks
from webapp.facts.deriving import derive
from webapp.facts.gone import mark_gone
from webapp.facts.models import Fact, FactBase, Observation
from webapp.facts.retyping import Retyper
from webapp.facts.signals import history_rebuilt
from webapp.facts.stored import packed
from webapp.facts.trend import note_trend
from webapp.projects.models import Project
from webapp.tasks.jobs import start_task, tasks_doing
from webapp.tasks.models import CancelledError, Task

STAGE = say("Putting the history in order…")
QUICK_REBUILD = 20_000  # observations; a longer one must not hold up what other people wait for
LONGEST_WAIT_SECONDS = 10
PAUSE_SECONDS = 0.02  # SQLite's other writers only poll for its lock, and would never find it free


def request_rebuild(base: FactBase) -> None:
    """Saves the base, which must be locked. A rebuild that is under way is dropped for the new one."""
    base.stale = base.project.observations.exists()
    base.generation += 1
    base.save()
    tasks_doing(rebuild, base.project).delete()
    if base.stale:
        is_long = base.project.observations.order_by()[QUICK_REBUILD:].exists()
        start_task(base.project, STAGE, rebuild, "runs" if is_long else "interactive")


def wait_for_rebuild(project: Project) -> None:
    """Most take a moment, so a script that changes a type and reads on is held, not refused."""
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while FactBase.of(project).stale and time.monotonic() < deadline:
        time.sleep(0.1)


def rebuild(task: Task) -> None:
    _Rebuild(task).perform()
    note_trend(task.project)
    history_rebuilt.send_robust(FactBase, project=task.project)


class _Rebuild:
    def __init__(self, task: Task) -> None:
        self._task, self._observations = task, Observation.objects.filter(project=task.project)
        self._done, self._total = 0, self._observations.count()
        self._run_id: int | None = None
        with transaction.atomic():
            base = FactBase.locked(task.project_id)
            task.report(STAGE)
            base.generation += 1  # no key of an interrupted attempt can match the new ones
            base.stale = True
            base.save()
        self._generation = base.generation
        self._retyper = Retyper(base, task.project.spec_versions.in_bulk())

    def perform(self) -> None:
        """What was imported is an earlier fact base, so it comes before every run."""
        imported = list(self._observations.filter(run=None).order_by("seen", "pk").values_list("pk", flat=True))
        for ids in chunks(imported):
            with self._turn() as base:
                self._derive(base, list(Observation.objects.filter(pk__in=ids).order_by("seen", "pk")))
        last_id = 0
        while True:
            with self._turn() as base:
                some = list(self._observations.filter(run__isnull=False, pk__gt=last_id).order_by("pk")[:IDS_A_QUERY])
                for run_id, own in groupby(some, lambda it: it.run_id):
                    self._move_on_to(base, run_id)
                    self._derive(base, list(own))
                if len(some) < IDS_A_QUERY:
                    self._move_on_to(base, None)
                    base.stale, base.retyped = False, []
                    return base.save()
                last_id = some[-1].pk

    @contextmanager
    def _turn(self) -> Iterator[FactBase]:
        with transaction.atomic():
            base = FactBase.locked(self._task.project_id)
            if base.generation != self._generation:
                raise CancelledError
            self._task.report(STAGE, self._done, max(self._done, self._total))
            yield base
        time.sleep(PAUSE_SECONDS)

    def _move_on_to(self, base: FactBase, run_id: int | None) -> None:
        if run_id != self._run_id and (ended := self._task.project.runs.filter(pk=self._run_id or 0).first()):
            mark_gone(base, ended)
        self._run_id = run_id

    def _derive(self, base: FactBase, observations: Sequence[Observation]) -> None:
        values = [it.values for it in observations]
        if base.retyped:
            for observation, own in zip(observations, values, strict=True):
                self._retyper.bring_in_line(observation, own, again=base.retyped)
                observation.packed_values = packed(own)
            Observation.objects.bulk_create(
                observations, update_conflicts=True, unique_fields=["id"], update_fields=["packed_values", "traces"]
            )
        Fact.objects.filter(pk__in=[it.pk for it in observations]).delete()
        derive(base, observations, values)
        self._done += len(observations)
