from collections.abc import Iterable, Iterator
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from extraction.reading.article import Block, Link
from extraction.reading.rules import Kind
from webapp.pages.models import ProjectPage
from webapp.projects.models import Project
from webapp.reading.models import Document

register = template.Library()

BLOCK_KINDS = {"content": _("content"), "menu": _("menu"), "header": _("header"), "advert": _("advert")}


@register.filter
def block_kind(kind: Kind) -> str:
    return str(BLOCK_KINDS.get(kind, _("junk")))


@register.filter
def in_reader(url: str, project: Project) -> str:
    return f"{reverse('reader_follow', args=[project.pk])}?{urlencode({'url': url})}"


@register.filter
def pieces(block: Block) -> Iterator[Link]:
    """The block's text, cut at its links. A piece that is no link has no address."""
    rest = block.text
    for link in block.links:
        before, found, after = rest.partition(link.text)
        if found:
            yield from (Link(before, ""), link)
            rest = after
    yield Link(rest, "")


@register.filter
def topic_ids(document: Document) -> list[int]:
    return [filing.topic_id for filing in document.filings.all()]


@register.filter
def awaited(entries: Iterable[ProjectPage]) -> list[ProjectPage]:
    """Those whose first summary is still to come."""
    return [it for it in entries if hasattr(it, "document") and it.document.changes and not it.document.is_read]
