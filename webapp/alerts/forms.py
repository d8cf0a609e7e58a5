from decimal import Decimal
from itertools import islice
from typing import Any

from django import forms
from django.db.models import Max
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from extraction.fetching.address import web_url
from extraction.messages import GidError, say
from extraction.values.types import NUMERIC_KINDS
from webapp.alerts import telegram, webhook
from webapp.alerts.models import Channel, Rule, Target
from webapp.alerts.watching import has_words
from webapp.facts.history import latest_rows
from webapp.parameters.models import Parameter
from webapp.projects.models import Project

MOST_RULES = 100
MOST_CHANNELS = 10
ROWS_TRIED = 2000


class TypedNumberField(forms.DecimalField):
    """As people write and paste it: `−3`, `1 234,5`, `10%`."""

    widget = forms.TextInput

    def to_python(self, value: Any) -> Any:
        text = "".join(str("" if value is None else value).split())
        return super().to_python(text.replace("−", "-").replace(",", ".").removesuffix("%"))


class RuleForm(forms.Form):
    kind = forms.ChoiceField(label=_("Condition"), choices=Rule.Kind.choices)
    parameter = forms.ModelChoiceField(Parameter.objects.none(), label=_("Parameter"), required=False, empty_label=None)
    amount = TypedNumberField(label=_("Threshold"), required=False, max_digits=30)
    only = forms.CharField(label=_("Only in rows with these words"), required=False, max_length=200)

    def __init__(self, project: Project, user: User, data: Any = None) -> None:
        super().__init__(data)
        self.project, self.user = project, user
        numeric = project.parameters.filter(accepted=True, kind__in=NUMERIC_KINDS)
        self.fields["parameter"].queryset = numeric  # type: ignore[attr-defined]
        self.has_numbers = numeric.exists()

    def clean(self) -> None:
        if self.errors:
            return
        kind, parameter, amount, only = (self.cleaned_data[name] for name in ("kind", "parameter", "amount", "only"))
        if self.project.rules.filter(user=self.user).count() >= MOST_RULES:
            raise forms.ValidationError(_("A project takes up to %(limit)s of your alerts.") % {"limit": MOST_RULES})
        if kind == Rule.Kind.NEW:
            self.cleaned_data |= {"parameter": None, "amount": Decimal()}
        elif parameter is None or amount is None:
            raise forms.ValidationError(_("Pick a numeric parameter and enter a number."))
        elif kind == Rule.Kind.CHANGED and amount <= 0:
            raise forms.ValidationError(_("Enter a percentage above zero. It counts both up and down."))
        elif only and self._no_row_has(only):
            raise forms.ValidationError(_("No row has these words, so the alert would never fire. Check them."))

    def _no_row_has(self, words: str) -> bool:
        rows = list(islice(latest_rows(self.project), ROWS_TRIED))
        return 0 < len(rows) < ROWS_TRIED and not any(has_words(row, words) for row in rows)

    def save(self) -> Rule:
        last_id = self.project.observations.aggregate(last=Max("pk"))["last"] or 0
        unit = parameter.unit if (parameter := self.cleaned_data["parameter"]) else ""
        return self.project.rules.create(user=self.user, checked_up_to=last_id, unit=unit, **self.cleaned_data)


class ChannelForm(forms.Form):
    kind = forms.ChoiceField(choices=Channel.Kind.choices)
    url = forms.CharField(label=_("Address"), required=False, max_length=2000)
    token = forms.RegexField(r"^\d+:[\w-]+$", label=_("The bot's token"), required=False, max_length=200, strip=True)
    chat = forms.RegexField(r"^(-?\d+|@\w+)$", label=_("Chat"), required=False, max_length=100, strip=True)


def add_channel(user: User, kind: str, url: str = "", token: str = "", chat: str = "") -> Channel:
    if user.channels.count() >= MOST_CHANNELS:
        raise GidError(say("You can have up to %(limit)s channels. Remove one first.", limit=MOST_CHANNELS))
    if kind == Channel.Kind.EMAIL:
        return user.channels.get_or_create(kind=kind)[0]
    channel = Channel(user=user, kind=kind)
    if kind == Channel.Kind.WEBHOOK:
        # The rest of the address is often a secret of its own.
        channel.label, channel.target = str(web_url(url).host)[:300], Target(url, webhook.new_secret())
    elif not token:
        raise GidError(say("Telegram does not know this token. Copy it again from @BotFather."))
    else:
        chat, name = (chat, chat) if chat else telegram.only_chat(token)
        channel.label, channel.target = name[:300], Target(chat, token)
    channel.save()
    return channel
