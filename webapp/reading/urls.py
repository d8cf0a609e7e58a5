from django.urls import path

from webapp.reading import reader, topic_views, views

urlpatterns = [
    path("reading/", views.by_topic, name="reading"),
    path("reading/graph/", views.graph, name="reading_graph"),
    path("reading/progress/", views.progress, name="reading_progress"),
    path("reading/gists/", views.gists, name="reading_gists"),
    path("reading/follow/", reader.follow, name="reader_follow"),
    path("reading/<int:document_id>/", reader.reader, name="reader"),
    path("reading/<int:document_id>/original/", reader.original, name="reader_original"),
    path("reading/<int:document_id>/arrival/", reader.arrival, name="reader_arrival"),
    path("reading/<int:document_id>/rules/", reader.decide, name="reader_decide"),
    path("reading/<int:document_id>/topics/", topic_views.file_document, name="document_file"),
    path("reading/topics/regroup/", topic_views.regroup, name="topics_regroup"),
    path("reading/topics/<int:topic_id>/rename/", topic_views.rename_topic, name="topic_rename"),
    path("reading/topics/<int:topic_id>/remove/", topic_views.remove_topic, name="topic_remove"),
    path("reading/topics/<int:topic_id>/more/", topic_views.find_more, name="topic_more"),
]
