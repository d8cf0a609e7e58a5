from django.urls import path

from webapp.tasks import views

urlpatterns = [
    path("tasks/", views.progress, name="tasks"),
    path("tasks/<int:task_id>/dismiss/", views.dismiss, name="task_dismiss"),
]
