"""These are connected before those of later apps, so an alert already sees which rows are gone."""

from django.db import transaction
from django.dispatch import receiver

from webapp.facts.deriving import mark_gone
from webapp.facts.models import FactBase
from webapp.runs.models import Run
from webapp.runs.signals import run_finished


@receiver(run_finished)
def close_history(run: Run, **kwargs: object) -> None:
    with transaction.atomic():
        if not FactBase.locked(run.project_id).stale:
            mark_gone(run)
