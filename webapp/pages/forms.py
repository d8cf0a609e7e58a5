import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from extraction.fetching.address import origin_of, web_url
from extraction.fetching.settings import Credentials
from extraction.messages import GidError
from webapp.pages.fetching import sealed_credentials
from webapp.projects.models import Project
from webapp.templatetags.gid import said

MAX_GROWTH = 10_000
MAX_NAMES = 2000
HEADER = re.compile(r"([\w-]+):\s*([ -~]+)", re.ASCII)
ENCODINGS = ["utf-8", "windows-1251", "koi8-r", "cp866", "windows-1252"]


class TargetForm(forms.Form):
    def __init__(self, project: Project, *args: Any) -> None:
        super().__init__(*args)
        self.fields["target"] = forms.ModelChoiceField(project.classes.all(), required=False, label=_("Class"))


class ClassNameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=300, required=False)


class GrowthForm(forms.Form):
    limit = forms.IntegerField(label=_("At most"), min_value=1, max_value=MAX_GROWTH)


class NamesForm(forms.Form):
    names = forms.CharField(label=_("Names"))
    only = forms.BooleanField(required=False)

    def clean_names(self) -> list[str]:
        text = self.cleaned_data["names"]
        # A list of lines may have commas inside its names: «Киров, Калужская область».
        parts = text.splitlines() if "\n" in text else re.split(r"[,;\t]", text)
        names = list(dict.fromkeys(filter(None, (re.sub(r"^\s*\d+[.)]\s+", "", it).strip(" \t,;") for it in parts))))
        if len(names) > MAX_NAMES:
            raise forms.ValidationError(_("Give at most %(limit)s names at a time.") % {"limit": MAX_NAMES})
        return names


class SiteAccessForm(forms.Form):
    origin = forms.CharField(label=_("Site"), max_length=300, widget=forms.TextInput({"placeholder": "example.org"}))
    cookies = forms.CharField(
        label=_("Cookies"),
        help_text=_("The Cookie header from a browser where you are signed in: name=value; other=value"),
        required=False,
        max_length=16_000,
        widget=forms.Textarea({"rows": 2, "autocomplete": "off", "spellcheck": "false"}),
    )
    headers = forms.CharField(
        label=_("Headers"),
        help_text=_("One a line, such as Authorization: Bearer …"),
        required=False,
        max_length=16_000,
        widget=forms.Textarea({"rows": 2, "autocomplete": "off", "spellcheck": "false"}),
    )
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        required=False,
        choices=[("", _("as the site says")), *zip(ENCODINGS, ENCODINGS, strict=True)],
    )

    def clean_origin(self) -> str:
        text = self.cleaned_data["origin"]
        try:
            return origin_of(web_url(text if "://" in text else f"https://{text}"))
        except GidError as error:
            raise forms.ValidationError(said(error.message)) from error

    def clean_cookies(self) -> dict[str, str]:
        text = re.sub(r"(?i)^cookie:", "", self.cleaned_data["cookies"])
        pairs = [part.strip().partition("=") for part in re.split(r"[;\n]", text) if part.strip()]
        if not all(name and equals and HEADER.fullmatch(f"Cookie: {name}{value}") for name, equals, value in pairs):
            raise forms.ValidationError(_("Write each cookie as name=value, in Latin letters."))
        return {name: value for name, _equals, value in pairs}

    def clean_headers(self) -> dict[str, str]:
        found = [HEADER.fullmatch(line.strip()) for line in self.cleaned_data["headers"].splitlines() if line.strip()]
        if not all(found):
            raise forms.ValidationError(_("Write each header as Name: value, in Latin letters."))
        return {match[1]: match[2] for match in found if match}

    def save(self, project: Project) -> None:
        given = self.cleaned_data
        changes = {"encoding": given["encoding"]}
        if given["headers"] or given["cookies"]:
            credentials = Credentials(given["headers"], given["cookies"])
            changes["sealed_credentials"] = sealed_credentials(given["origin"], credentials)
        project.sites.update_or_create(origin=given["origin"], defaults=changes)
