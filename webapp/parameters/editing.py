"""The user's changes to the domain model."""

import re
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from extraction.language.folding import folded
from extraction.messages import GidError, say
from extraction.pages.text import tidy
from extraction.values.types import NUMERIC_KINDS
from extraction.values.units import canonical_unit
from webapp.facts.models import FactBase
from webapp.marking.retyping import retype_specs
from webapp.parameters.models import MAX_NAME, Parameter
from webapp.projects.models import Project
from webapp.templatetags.gid import KIND_NAMES

MAX_PARAMETERS = 500


class ParameterForm(forms.ModelForm[Parameter]):
    kind = forms.ChoiceField(label=_("Type"), choices=[(kind.value, name) for kind, name in KIND_NAMES.items()])

    class Meta:
        model = Parameter
        fields = ["name", "kind", "unit", "accepted"]

    def clean_name(self) -> str:
        name = tidy(self.cleaned_data["name"])
        others = self.instance.project.parameters.exclude(pk=self.instance.pk)
        if any(folded(other.name) == folded(name) for other in others):
            raise forms.ValidationError(_("Another parameter has this name. Merge them, or choose another name."))
        return name

    def clean_unit(self) -> str:
        return canonical_unit(self.cleaned_data["unit"]) if self.cleaned_data.get("kind") in NUMERIC_KINDS else ""

    @transaction.atomic
    def apply(self, author: User) -> Parameter:
        parameter = self.instance
        parameter.touched = True
        if "name" in self.changed_data and self.initial["name"]:
            parameter.variants = _joined(parameter.variants, [self.initial["name"]])  # sites still call it so
        is_retyped = bool({"kind", "unit"} & set(self.changed_data))
        if is_retyped:
            parameter.type_is_settled, parameter.type_is_from_marks = True, False
        parameter.save()
        if is_retyped:
            retype_specs(parameter, author)
        return parameter


@transaction.atomic
def accept_named(project: Project, name: str, **details: Any) -> Parameter:
    """The parameter of that name, ticked. `details` are for one that has to be made."""
    name, parameters = tidy(name).replace("\0", ""), list(project.parameters.all())
    if not 0 < len(name) <= MAX_NAME:
        raise GidError(say("Give the parameter a name of at most %(limit)s characters.", limit=MAX_NAME))
    parameter = next((it for it in parameters if folded(it.name) == folded(name)), None)
    if parameter is None:
        if len(parameters) >= MAX_PARAMETERS:
            raise GidError(say("A project may have at most %(limit)s parameters.", limit=MAX_PARAMETERS))
        last = project.parameters.aggregate(last=Max("position"))["last"] or 0
        parameter = Parameter(project=project, name=name, position=last + 1, **details)
    parameter.accepted = parameter.touched = True
    parameter.save()
    return parameter


def as_parameter_name(label: str) -> str:
    """In lower case as the proposed names are, unless it opens with an abbreviation or a key such as NumCode."""
    keeps_case = label[:2].isupper() or re.match(r"\w+[A-Z]", label)
    return (label if keeps_case else label[:1].lower() + label[1:])[: MAX_NAME - 10]


@transaction.atomic
def copy_model(source: Project, target: Project) -> None:
    for it in source.parameters.filter(accepted=True):
        copy = accept_named(target, it.name, examples=it.examples)
        if not copy.type_is_settled:
            copy.kind, copy.unit, copy.type_is_settled = it.kind, it.unit, it.type_is_settled
        copy.variants = _joined(copy.variants, it.variants)
        copy.save()


def remove(parameter: Parameter) -> None:
    """One that a spec fills is only unticked, so that its facts stay."""
    if _is_bound(parameter):
        Parameter.objects.filter(pk=parameter.pk).update(accepted=False, touched=True)
    else:
        parameter.delete()


@transaction.atomic
def merge(source: Parameter, target: Parameter) -> None:
    if source == target:
        return
    name = target.name
    if _is_bound(source):
        source, target = target, source
    if _is_bound(source):
        raise GidError(
            say("Both parameters are already collected. Mark the values as one of them, and untick the other.")
        )
    for page_class in source.project.classes.prefetch_related("drafts"):
        for draft in page_class.drafts.all():
            draft.teaching.page.hand_over(source.pk, target.pk)
            draft.teaching.item.hand_over(source.pk, target.pk)
            draft.save(update_fields=["teaching"])
    target.variants = _joined(target.variants, [target.name, source.name, *source.variants])
    target.examples = _joined(target.examples, source.examples)[:3]
    target.page_ids, target.sites = sorted({*target.page_ids, *source.page_ids}), max(target.sites, source.sites)
    target.name, target.touched, target.accepted = name, True, target.accepted or source.accepted
    source.rules.update(parameter=target)
    source.delete()
    target.save()


@transaction.atomic
def split(parameter: Parameter, variant: str) -> None:
    parameter.variants, parameter.touched = [it for it in parameter.variants if it != variant], True
    parameter.save()
    accept_named(parameter.project, variant)


def _is_bound(parameter: Parameter) -> bool:
    bindings = parameter.project.spec_versions.values_list("binding", flat=True)
    has_facts = parameter.pk in FactBase.of(parameter.project).types  # an import fills it with no spec
    return has_facts or any(parameter.pk in binding.values() for binding in bindings)


def _joined(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys([*first, *second]))
