import functools
import zoneinfo
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import password_validation
from django.db import IntegrityError
from django.forms.utils import flatatt
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.models import MAX_TEAM_NAME, Role, User

ADDRESS_IS_TAKEN = _("This address already has an account. Sign in, or reset the password.")


@functools.cache
def time_zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(zoneinfo.available_timezones() - {"localtime"})]


class ZoneSelect(forms.Select):
    """Django's own rendering takes a template for each of the 600 zones."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        zones = ((zone, " selected" if zone == value else "", shown) for zone, shown in time_zones())
        options = format_html_join("", '<option value="{}"{}>{}</option>', zones)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), options)


def attempted_email(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The sign-in throttle must count every spelling of one address together."""
    return str((credentials or request.POST).get("username", "")).strip().lower()


class RegistrationForm(forms.Form):
    email = forms.EmailField(
        label=_("E-mail"), max_length=254, widget=forms.EmailInput({"autofocus": True, "autocomplete": "username"})
    )
    password = forms.CharField(
        label=_("Password"),
        help_text=_("At least 8 characters."),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[password_validation.validate_password],
    )
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-time-zone": True}))

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if User.objects.filter(email=email).exists():
            raise forms.ValidationError(ADDRESS_IS_TAKEN)
        return email

    def clean_time_zone(self) -> str:
        name: str = self.cleaned_data["time_zone"]
        return name if name in dict(time_zones()) else "UTC"

    def create_user(self) -> User | None:
        """None if the form has errors to show."""
        if not self.is_valid():
            return None
        try:
            return User.objects.create_user(**self.cleaned_data, language=get_language())
        except IntegrityError:  # hashing takes long enough for the second of a double click to pass the check
            self.add_error("email", ADDRESS_IS_TAKEN)
            return None


class ProfileForm(forms.ModelForm[User]):
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=time_zones, widget=ZoneSelect)
    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES)

    class Meta:
        model = User
        fields = ["language", "time_zone"]


class TeamForm(forms.Form):
    name = forms.CharField(label=_("Name of the team"), max_length=MAX_TEAM_NAME)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        label=_("Role"),
        coerce=int,
        initial=Role.EDITOR,
        choices=[
            (Role.VIEWER, _("Viewer: reads and downloads")),
            (Role.EDITOR, _("Editor: also marks and runs")),
            (Role.OWNER, _("Owner: also manages people")),
        ],
    )
