"""These are connected before those of later apps, so an alert already sees which rows are gone."""

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from webapp.facts.gone import mark_gone
from webapp.facts.models import FactBase
from webapp.facts.rebuilding import request_rebuild
from webapp.facts.trend import note_trend
from webapp.parameters.models import Parameter
from webapp.runs.models import Run
from webapp.runs.signals import run_finished


@receiver(run_finished)
def close_history(run: Run, **kwargs: object) -> None:
    with transaction.atomic():
        run, base = Run.locked(run.pk), FactBase.locked(run.project_id)  # a retry may have set it going again
        if not base.stale:
            mark_gone(base, run)
    note_trend(run.project)


@receiver(post_save, sender=Parameter)
def follow_type(instance: Parameter, created: bool, raw: bool, **kwargs: object) -> None:
    if created or raw or FactBase.of(instance.project).types.get(instance.pk, instance.type) == instance.type:
        return
    with transaction.atomic():
        base = FactBase.locked(instance.project_id)
        base.types[instance.pk] = instance.type
        base.retyped.append(instance.pk)
        request_rebuild(base)
