from django.db.models.signals import post_save, pre_save
from django.dispatch import receiver
from django.urls import reverse

from accounts.models import User
from extraction.messages import say
from webapp.alerts.models import Channel, Rule
from webapp.alerts.notifying import notify, speaking_to
from webapp.alerts.watching import check_rules, headline
from webapp.facts.retyping import has_bare_numbers
from webapp.facts.signals import history_rebuilt
from webapp.marking.retyping import unit_in_labels
from webapp.parameters.models import Parameter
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


@receiver(pre_save, sender=Parameter)
def follow_type(instance: Parameter, raw: bool, **kwargs: object) -> None:
    """A threshold goes the way of the values: converted, unless nothing gives their unit. None falls silent untold."""
    if raw or instance.pk is None:
        return
    rules = Rule.objects.filter(parameter=instance)
    others = rules.exclude(unit=instance.unit)
    if instance.unit and others.exists():
        labelled = unit_in_labels(instance)
        is_caption = not labelled and has_bare_numbers(instance)
        (others if is_caption else others.filter(unit="")).update(unit=labelled or instance.unit)
    for rule in rules.select_related("parameter", "user"):  # each with the parameter as it was
        if not rule.is_waiting and rule.amount_for(instance) is None:
            with speaking_to(rule.user):
                details, link = [headline(rule)], reverse("schedule", args=[instance.project_id])
            message = say("An alert waits: the type or unit of its parameter no longer fits it.")
            notify(instance.project, message, link, details, to=[rule.user])


@receiver(repair_made)
def tell_of_repair(repair: Repair, **kwargs: object) -> None:
    notify(repair.project, repair.summary, repair.get_absolute_url())


@receiver(post_save, sender=User)
def send_letters_by_default(instance: User, created: bool, raw: bool, **kwargs: object) -> None:
    if created and not raw:
        instance.channels.create(kind=Channel.Kind.EMAIL)
