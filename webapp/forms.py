from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting
from django.http import Http404
from django.shortcuts import get_object_or_404

from extraction.messages import GidError, Message

M = TypeVar("M", bound=Model)


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


def cleaned(form: BaseForm) -> dict[str, Any]:
    """For a small form that has no screen of its own to show its errors on."""
    if form.is_valid():
        return form.cleaned_data
    errors = [
        f"{form[name].label}: {error}" if name in form.fields else str(error)
        for name, errors in form.errors.items()
        for error in errors
    ]
    raise GidError(Message(" ".join(errors)))


def chosen(choices: QuerySet[M], posted: str | None) -> M:
    """The one of `choices` whose id was sent. Any other id is as good as missing."""
    if not (posted and posted.isascii() and posted.isdigit() and len(posted) < 19):
        raise Http404
    return get_object_or_404(choices, pk=posted)
