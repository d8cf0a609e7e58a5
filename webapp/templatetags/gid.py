"""Filters that every template has."""

from datetime import MAXYEAR, MINYEAR, date, datetime
from decimal import Decimal

from django import template
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext, gettext_lazy

from extraction.messages import Message
from extraction.values.types import Kind, Value

register = template.Library()

KIND_NAMES = {
    Kind.TEXT: gettext_lazy("text"),
    Kind.INTEGER: gettext_lazy("whole number"),
    Kind.DECIMAL: gettext_lazy("number"),
    Kind.MONEY: gettext_lazy("money"),
    Kind.QUANTITY: gettext_lazy("quantity"),
    Kind.PERCENT: gettext_lazy("percent"),
    Kind.DATE: gettext_lazy("date"),
    Kind.DATETIME: gettext_lazy("date and time"),
    Kind.BOOLEAN: gettext_lazy("yes or no"),
    Kind.URL: gettext_lazy("link"),
    Kind.IMAGE: gettext_lazy("image"),
    Kind.LIST: gettext_lazy("list"),
}


@register.filter
def said(message: Message | None) -> str:
    """One of the engine's sentences, in the user's language."""
    return message.render(gettext) if message else ""


@register.filter
def kind_name(kind: str) -> str:
    return str(KIND_NAMES[Kind(kind)])


@register.filter
def shown(value: Value) -> str:
    """A typed value, spelt as the user's language spells it."""
    match value:
        case None:
            return ""
        case bool():
            return gettext("yes") if value else gettext("no")
        case int() | Decimal():
            return formats.number_format(value, force_grouping=not -10_000 < value < 10_000)
        case datetime():
            can_shift = timezone.is_aware(value) and MINYEAR < value.year < MAXYEAR  # or it may leave the calendar
            local = timezone.localtime(value) if can_shift else value
            return formats.date_format(local, "SHORT_DATETIME_FORMAT")
        case date():
            return formats.date_format(value, "SHORT_DATE_FORMAT")
        case list():
            return "; ".join(value)
    return value


@register.inclusion_tag("parts/icon.html")
def icon(name: str) -> dict[str, str]:
    return {"name": name}


@register.inclusion_tag("parts/tab.html", takes_context=True)
def tab(context: template.RequestContext, name: str, label: str, *ids: int, step: int = 0) -> dict[str, object]:
    """A link that shows as open on its own screen and on every screen below it."""
    url, here = reverse(name, args=ids), context.request.path
    is_open = here == url or here.startswith("/projects/" if url == "/" else url)
    return {"url": url, "label": label, "step": step, "is_open": is_open}
