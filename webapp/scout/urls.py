from django.urls import path

from webapp.scout import views

urlpatterns = [
    path("", views.home, name="scout"),
    path("progress/", views.progress, name="scout_progress"),
    path("lesson/", views.lesson, name="scout_lesson"),
    path("settings/", views.settings, name="scout_settings"),
    path("learn/", views.learn, name="scout_learn"),
    path("import/", views.import_history, name="scout_import"),
    path("search/", views.search, name="scout_search"),
    path("off/", views.turn_off, name="scout_off"),
    path("erase/", views.erase, name="scout_erase"),
    path("interests/<int:interest_id>/", views.interest, name="scout_interest"),
    path("interests/<int:interest_id>/change/", views.change_interest, name="scout_interest_change"),
    path("pages/<int:page_id>/judge/", views.judge, name="scout_judge"),
    path("pages/<int:page_id>/add/", views.add, name="scout_add"),
    path("pages/<int:page_id>/forget/", views.forget, name="scout_forget"),
]
