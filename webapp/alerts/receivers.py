from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User
from webapp.alerts.models import Channel
from webapp.alerts.notifying import notify
from webapp.alerts.watching import check_rules
from webapp.facts.signals import history_rebuilt
from webapp.projects.models import Project
from webapp.repairs.models import Repair
from webapp.repairs.signals import repair_made
from webapp.runs.models import Run
from webapp.runs.signals import run_finished


@receiver(run_finished)
def watch_values(run: Run, **kwargs: object) -> None:
    check_rules(run)


@receiver(history_rebuilt)
def catch_up(project: Project, **kwargs: object) -> None:
    if run := project.runs.filter(announced=True).first():
        check_rules(run)


@receiver(repair_made)
def tell_of_repair(repair: Repair, **kwargs: object) -> None:
    notify(repair.project, repair.summary, repair.get_absolute_url())


@receiver(post_save, sender=User)
def send_letters_by_default(instance: User, created: bool, raw: bool, **kwargs: object) -> None:
    if created and not raw:
        instance.channels.create(kind=Channel.Kind.EMAIL)
