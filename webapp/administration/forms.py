from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import Allowance, Installation, User

LIMITS = ["max_pages", "max_runs", "max_megabytes"]
LARGEST_LIMIT = 10**9


class LimitsForm(forms.ModelForm[Any]):
    """For the installation or for one user. A blank field shows what then applies."""

    class Meta:
        model = Allowance
        fields = LIMITS

    def __init__(self, data: Any, instance: Allowance | Installation) -> None:
        super().__init__(data, instance=instance)
        inherited = Installation.current() if isinstance(instance, Allowance) else Installation()
        for name, field in self.fields.items():
            limit = getattr(inherited, name)
            field.widget.attrs.update(max=LARGEST_LIMIT, placeholder=_("no limit") if limit is None else str(limit))


class StandingForm(forms.Form):
    is_active = forms.BooleanField(
        label=_("May sign in"),
        help_text=_("Without this, their tokens, data links and personal schedules stop too. Nothing is deleted."),
        required=False,
    )
    is_admin = forms.BooleanField(label=_("Administrator"), required=False)


class FarewellForm(forms.Form):
    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
