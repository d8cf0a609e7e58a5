from django.urls import path

from webapp.library import views

IN_CLASS = "projects/<int:project_id>/specs/<int:class_id>/"

urlpatterns = [
    path("library/", views.library, name="library"),
    path("library/<int:publication_id>/", views.publication_page, name="publication"),
    path("library/<int:publication_id>/withdraw/", views.withdraw, name="library_withdraw"),
    path(IN_CLASS + "publish/", views.publish, name="spec_publish"),
    path(IN_CLASS + "use/", views.use_publication, name="library_use"),
]
