from datetime import datetime
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from msgspec import structs

from accounts.forms import ZoneSelect, time_zones
from extraction.messages import GidError
from webapp.schedules.timing import Repeat, Timing
from webapp.templatetags.gid import said

OFF = "off"
SLOTS_SHOWN = 3
NEEDS = {Repeat.MINUTES: "minutes", Repeat.DAILY: "at", Repeat.WEEKDAYS: "at", Repeat.CRON: "cron"}


class TimingForm(forms.Form):
    """Show it with `schedules/timing.html`. Once it is valid, `timing` is what was chosen, or None for "never"."""

    repeat = forms.ChoiceField(
        label=_("How often"),
        choices=[
            (OFF, _("Only by hand")),
            (Repeat.MINUTES.value, _("Every few minutes")),
            (Repeat.HOURLY.value, _("Every hour")),
            (Repeat.DAILY.value, _("Every day")),
            (Repeat.WEEKDAYS.value, _("On weekdays")),
            (Repeat.CRON.value, _("Other…")),
        ],
        widget=forms.RadioSelect,
    )
    minutes = forms.IntegerField(label=_("Minutes between runs"), min_value=1, max_value=1440, required=False)
    at = forms.TimeField(
        label=_("Time of day"),
        required=False,
        input_formats=["%H:%M", "%H.%M"],
        widget=forms.TimeInput({"type": "time"}, "%H:%M"),
    )
    cron = forms.CharField(
        label=_("Cron line"), max_length=200, required=False, widget=forms.TextInput({"placeholder": "30 18 * * 1-5"})
    )
    zone = forms.ChoiceField(label=_("Time zone"), choices=time_zones, widget=ZoneSelect, required=False)

    def __init__(self, data: QueryDict | dict[str, Any] | None = None, timing: Timing | None = None) -> None:
        self.timing = timing
        shown = timing or Timing(zone=timezone.get_current_timezone_name())
        super().__init__(data, initial=structs.asdict(shown) | {"repeat": timing.repeat.value if timing else OFF})

    def clean(self) -> None:
        self.timing = None
        repeat = self.cleaned_data.get("repeat", OFF)
        needed = NEEDS.get(repeat)
        for hidden in set(NEEDS.values()) - {needed}:
            self.errors.pop(hidden, None)
        if needed and needed not in self.errors and self.cleaned_data[needed] in (None, ""):
            self.add_error(needed, self.fields[needed].error_messages["required"])
        if self.errors or repeat == OFF:
            return
        details = {needed: self.cleaned_data[needed]} if needed else {}
        timing = Timing(Repeat(repeat), self.cleaned_data["zone"] or self.initial["zone"], **details)
        try:
            list(islice(timing.slots(timezone.now()), SLOTS_SHOWN))
        except GidError as error:
            self.add_error(needed, said(error.message))
        else:
            self.timing = timing

    def next_slots(self) -> list[datetime]:
        """As the clocks of the chosen zone will show them."""
        if self.errors or self.timing is None:
            return []
        slots = islice(self.timing.slots(timezone.now()), SLOTS_SHOWN)
        try:
            return [slot.astimezone(ZoneInfo(self.timing.zone)).replace(tzinfo=None) for slot in slots]
        except GidError:  # a stored timing whose zone is gone must still let its form open
            return []
