from django.urls import path

from webapp.feeds import atom, views

urlpatterns = [
    path("reading/feed/", views.feed, name="feed"),
    path("reading/feed/gather/", views.gather_now, name="feed_gather"),
    path("reading/feed/sources/", views.feed_settings, name="feed_settings"),
    path("reading/feed/sources/add/", views.add_sources, name="sources_add"),
    path("reading/feed/sources/<int:source_id>/remove/", views.remove_source, name="source_remove"),
    path("reading/feed/links/", atom.make_link, name="feed_link"),
    path("reading/feed/links/<int:link_id>/revoke/", atom.revoke, name="feed_link_revoke"),
]
