from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from webapp.facts.models import FactBase
from webapp.facts.rebuilding import request_rebuild
from webapp.projects.models import Project


class HistoryForm(forms.Form):
    key = forms.TypedMultipleChoiceField(
        label=_("Your own key"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Such as a city, or a code and a date. Rows of different sites are always kept apart."),
    )
    keeps = forms.ChoiceField(label=_("What the history holds"), choices=FactBase.Keeps, widget=forms.RadioSelect)

    def __init__(self, project: Project, data: Any = None) -> None:
        self.base = FactBase.of(project)
        super().__init__(data, initial={"key": self.base.key, "keeps": self.base.keeps})
        unticked = project.parameters.filter(pk__in=self.base.key, accepted=False)  # or saving would drop them unseen
        self.fields["key"].choices = [(str(it.pk), it.name) for it in (*self.base.columns(), *unticked)]  # type: ignore[attr-defined]

    @transaction.atomic
    def save(self) -> None:
        base = FactBase.locked(self.base.project_id)
        base.keeps = self.cleaned_data["keeps"]
        if set(base.key) == set(self.cleaned_data["key"]):
            base.save()
        else:
            base.key = self.cleaned_data["key"]
            request_rebuild(base)
