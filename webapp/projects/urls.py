from django.urls import path

from webapp.projects import views

urlpatterns = [
    path("", views.open_project, name="project"),
    path("settings/", views.project_settings, name="project_settings"),
    path("settings/sites/<int:site_id>/forget/", views.forget_site, name="site_forget"),
    path("settings/delete/", views.delete_project, name="project_delete"),
]
