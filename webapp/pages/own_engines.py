from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from accounts.access import user_of
from extraction.fetching.address import web_url
from extraction.messages import GidError
from extraction.specs.files import check_xpath
from webapp.forms import chosen
from webapp.pages.models import OwnEngine
from webapp.templatetags.gid import said


class OwnEngineForm(forms.ModelForm[OwnEngine]):
    class Meta:
        model = OwnEngine
        fields = ["name", "address", "xpath"]
        help_texts = {
            "address": _("A search page with {query} in place of the words, or the address of a SearXNG server."),
            "xpath": _("Such as //h3/a. Leave it empty for SearXNG."),
        }

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        if ("{query}" in given["address"]) != bool(given["xpath"]):
            raise forms.ValidationError(_("A search page needs both {query} in its address and an XPath."))
        try:
            web_url(given["address"])
            check_xpath(given["xpath"] or ".")
        except GidError as error:
            raise forms.ValidationError(said(error.message)) from error
        return given


def own_engines(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = OwnEngineForm(request.POST or None, instance=OwnEngine(user=user))
    if "remove" in request.POST:
        chosen(user.engines.all(), request.POST["remove"]).delete()
    elif form.is_valid():
        form.save()
    else:
        return render(request, "pages/engines.html", {"form": form})
    return redirect("engines")
