from django.urls import path

from webapp.facts import views

CELL = "facts/<int:observation_id>/<int:parameter_id>/"

urlpatterns = [
    path("facts/", views.table, name="facts"),
    path("facts/count/", views.count, name="facts_count"),
    path("facts/download/", views.download_facts, name="facts_download"),
    path(CELL, views.cell, name="fact_cell"),
    path(CELL + "page/", views.cell_page, name="fact_cell_page"),
]
