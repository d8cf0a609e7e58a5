from datetime import timedelta
from itertools import islice, pairwise
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp.pages.engines import engine_choices
from webapp.schedules.forms import TimingForm
from webapp.scout.models import Scout

SHORTEST_REST = timedelta(hours=1)  # search engines ban those who ask more often
SLOTS_CHECKED = 50


class SettingsForm(TimingForm):
    engines = forms.MultipleChoiceField(label=_("Search engines"), widget=forms.CheckboxSelectMultiple)
    takes_proxy_log = forms.BooleanField(
        label=_("The administrator may give my scout my lines of the proxy's log"), required=False
    )

    def __init__(self, scout: Scout, data: Any = None) -> None:
        super().__init__(data, scout.timing)
        self.scout = scout
        self.fields["engines"].choices = engine_choices(scout.user)  # type: ignore[attr-defined]
        self.initial = {**self.initial, "engines": scout.engines, "takes_proxy_log": scout.takes_proxy_log}

    def clean(self) -> None:
        super().clean()
        slots = islice(self.timing.slots(timezone.now()), SLOTS_CHECKED) if self.timing else ()
        if any(later - earlier < SHORTEST_REST for earlier, later in pairwise(slots)):
            self.add_error("repeat", _("The scout searches at most once an hour."))

    def save(self) -> None:
        scout = self.scout
        scout.engines, scout.takes_proxy_log = self.cleaned_data["engines"], self.cleaned_data["takes_proxy_log"]
        scout.set_timing(self.timing)
        scout.next_at = scout.next_at if scout.is_on else None
        scout.save()


class InterestForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, required=False)
    queries = forms.CharField(required=False)
