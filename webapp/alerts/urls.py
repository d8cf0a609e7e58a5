from django.urls import path

from webapp.alerts import views

urlpatterns = [
    path("", views.inbox, name="inbox"),
    path("channels/", views.channels, name="channels"),
    path("channels/add/", views.create_channel, name="channel_add"),
    path("channels/<int:channel_id>/test/", views.test_channel, name="channel_test"),
    path("channels/<int:channel_id>/remove/", views.remove_channel, name="channel_remove"),
]
