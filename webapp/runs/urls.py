from django.urls import path

from webapp.runs import views

urlpatterns = [
    path("runs/", views.runs, name="runs"),
    path("runs/start/", views.start, name="run_start"),
    path("runs/progress/", views.progress, name="run_progress"),
    path("runs/<int:run_id>/", views.run, name="run"),
    path("runs/<int:run_id>/control/", views.control, name="run_control"),
]
