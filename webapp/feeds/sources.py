"""Which sites a feed reads, and what it shows."""

from django.db import transaction
from django.db.models import Prefetch, Q, QuerySet
from django.utils import timezone

from extraction.messages import GidError, say
from webapp.feeds.jobs import start_gathering
from webapp.feeds.models import Feed, Item, Source
from webapp.pages.box import wish_from
from webapp.projects.models import Project
from webapp.reading.models import Filing, Shelf, Topic
from webapp.schedules.timing import Timing

MAX_SOURCES = 50


@transaction.atomic
def add_sources(project: Project, text: str) -> None:
    """A new feed is gathered every hour."""
    wish = wish_from(text)
    if wish.query or not wish.urls:
        raise GidError(say("Give the addresses of front pages or RSS files, such as example.org/news."))
    known = list(project.sources.values_list("url", flat=True))
    new = [url for url in dict.fromkeys(wish.urls) if url not in known]
    if len(known) + len(new) > MAX_SOURCES:
        raise GidError(say("A feed may have at most %(limit)s sources.", limit=MAX_SOURCES))
    Source.objects.bulk_create(Source(project=project, url=url) for url in new)
    if not Feed.objects.filter(project=project).exists():
        set_timing(project, Timing(zone=timezone.get_current_timezone_name()))
    start_gathering(project)


@transaction.atomic
def remove_source(source: Source) -> None:
    """Its articles go with it, except those that are also the project's pages."""
    Shelf.touch(source.project_id)
    source.project.documents.filter(item__source=source, page=None).delete()
    source.delete()


@transaction.atomic
def set_timing(project: Project, timing: Timing | None) -> None:
    feed, _ = Feed.objects.select_for_update().get_or_create(project=project)
    feed.set_timing(timing)
    feed.save()


def stories_of(project: Project, topic: Topic | None = None) -> QuerySet[Item]:
    """The first article of each story, the newest first."""
    items = Item.objects.filter(source__project=project, document__is_read=True, first_told=None)
    if topic:
        filed = Filing.objects.filter(topic=topic)
        items = items.filter(Q(pk__in=filed.values("document")) | Q(pk__in=filed.values("document__item__first_told")))
    retellings = Prefetch("retellings", Item.objects.select_related("document"))
    return items.select_related("document").prefetch_related("document__filings__topic", retellings)
