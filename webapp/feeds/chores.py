from webapp.clock import every
from webapp.feeds.jobs import start_gathering
from webapp.feeds.models import Feed
from webapp.schedules.timed import serve_due


@every(5)
def gather_due_feeds() -> None:
    feeds = Feed.objects.exclude(project__workspace__person__is_active=False)
    serve_due(feeds, lambda feed, _: start_gathering(feed.project, "scheduled"))
