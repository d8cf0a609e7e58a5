from django.urls import path

from webapp.pages import views

urlpatterns = [
    path("pages/", views.pages, name="pages"),
    path("pages/download/", views.download_pages, name="pages_download"),
    path("pages/retry/", views.retry, name="pages_retry"),
    path("pages/<int:page_id>/keep/", views.keep_page, name="page_keep"),
    path("pages/<int:page_id>/move/", views.move_page, name="page_move"),
    path("pages/classes/download/", views.download_classes, name="classes_download"),
    path("pages/classes/none/", views.class_pages, name="class_pages"),
    path("pages/classes/<int:class_id>/", views.class_pages, name="class_pages"),
    path("pages/classes/<int:class_id>/keep/", views.keep_class, name="class_keep"),
    path("pages/classes/<int:class_id>/rename/", views.rename_class, name="class_rename"),
    path("pages/classes/<int:class_id>/merge/", views.merge_class, name="class_merge"),
    path("pages/classes/<int:class_id>/grow/", views.grow, name="class_grow"),
    path("pages/classes/<int:class_id>/names/", views.add_names, name="class_names"),
]
