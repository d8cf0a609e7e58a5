from django.urls import path

from webapp.sharing import views

urlpatterns = [
    path("people/", views.people, name="people"),
    path("people/invite/", views.invite, name="project_invite"),
    path("people/move/", views.move, name="project_move"),
]
