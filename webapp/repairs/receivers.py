"""These are connected after the facts' and before the alerts', so no alert sees what a broken spec read."""

from datetime import timedelta

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from extraction.messages import say
from webapp.marking.models import SpecVersion
from webapp.repairs.models import Repair
from webapp.runs.models import Run
from webapp.runs.signals import run_finished
from webapp.tasks.jobs import perform
from webapp.tasks.models import Task
from webapp.versions.levels import levels

LONGEST_CHECK = timedelta(minutes=10)


@receiver(run_finished)
def check_for_changes(run: Run, **kwargs: object) -> None:
    """It is done here and now, but as a task, so that it is seen. One that a dead worker left is dropped."""
    work = "webapp.repairs.jobs.check_run"
    run.project.tasks.filter(work=work, state=Task.State.OPEN).delete()
    if run.repairs.filter(rerun__isnull=False).exists():
        return  # it was repaired before that worker died
    if run.on_stored_pages and run.project.repairs.filter(rerun=run).exists():
        return  # the repair was made on these very pages
    task = run.project.tasks.create(
        work=work,
        arguments={"run_id": run.pk},
        queue="scheduled",
        stage=say("Checking whether the sites have changed…"),
    )
    run.project.tasks.filter(pk=task.pk).update(queued_at=timezone.now() + LONGEST_CHECK)
    perform(task.pk)


@receiver(post_save, sender=SpecVersion)
def answer_repairs(instance: SpecVersion, created: bool, raw: bool, **kwargs: object) -> None:
    """A person's new version answers a repair. One that rolls back past it, on whatever screen, undoes it."""
    if raw or not created or instance.author_id is None or instance.page_class is None:
        return
    same = instance.page_class.versions.filter(spec=instance.spec).exclude(pk=instance.pk).first()
    blank = {instance.binding.get(it.name) for level in levels(instance.spec) for it in level.fields if not it.paths}
    for repair in instance.page_class.repairs.filter(state__in=(Repair.State.OPEN, Repair.State.CLOSED)):
        if same and same.pk <= repair.before_id and repair.changed_spec:
            repair.state = Repair.State.UNDONE
        elif not repair.unsure & blank:
            repair.state = Repair.State.CLOSED
        repair.save(update_fields=["state"])
