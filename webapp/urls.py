from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, include, path
from django.views.i18n import set_language

from webapp.activity.views import project_activity, team_activity
from webapp.facts.links import data
from webapp.feeds.atom import atom
from webapp.feeds.views import new_feed
from webapp.pages.own_engines import own_engines
from webapp.projects.views import dashboard
from webapp.schedules.preview import next_slots
from webapp.search.views import search

in_project: list[URLPattern | URLResolver] = [
    path("", include("webapp.projects.urls")),
    path("", include("webapp.tasks.urls")),
    path("", include("webapp.snapshots.urls")),
    path("", include("webapp.pages.urls")),
    path("", include("webapp.parameters.urls")),
    path("", include("webapp.marking.urls")),
    path("", include("webapp.versions.urls")),
    path("", include("webapp.repairs.urls")),
    path("", include("webapp.sharing.urls")),
    path("people/activity/", project_activity, name="project_activity"),
    path("", include("webapp.runs.urls")),
    path("", include("webapp.facts.urls")),
    path("", include("webapp.charts.urls")),
    path("", include("webapp.schedules.urls")),
    path("", include("webapp.reading.urls")),
    path("", include("webapp.feeds.urls")),
]

urlpatterns = [
    path("", dashboard, name="dashboard"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("account/", include("accounts.urls")),
    path("", include("webapp.administration.urls")),
    path("api/", include("webapp.api.urls")),
    path("", include("webapp.library.urls")),
    path("scout/", include("webapp.scout.urls")),
    path("teams/", include("accounts.team_urls")),
    path("teams/<int:team_id>/activity/", team_activity, name="team_activity"),
    path("search/", search, name="search"),
    path("feeds/new/", new_feed, name="feed_new"),
    path("feeds/<slug:token>.atom", atom, name="atom"),
    path("engines/", own_engines, name="engines"),
    path("inbox/", include("webapp.alerts.urls")),
    path("next-slots/", next_slots, name="next_slots"),
    path("data/<slug:token>/facts.<slug:format_key>", data, name="data"),
    path("projects/<int:project_id>/", include(in_project)),
]
