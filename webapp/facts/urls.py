from django.urls import path

from webapp.facts import history_views, import_views, links, views

CELL = "facts/<int:observation_id>/<int:parameter_id>/"

urlpatterns = [
    path("facts/", views.table, name="facts"),
    path("facts/count/", views.count, name="facts_count"),
    path("facts/download/", views.download_facts, name="facts_download"),
    path(CELL, views.cell, name="fact_cell"),
    path(CELL + "page/", views.cell_page, name="fact_cell_page"),
    path("facts/changes/", history_views.changes, name="fact_changes"),
    path("facts/key/", history_views.key, name="fact_key"),
    path("facts/link/", links.manage, name="data_links"),
    path("facts/link/<int:link_id>/revoke/", links.revoke, name="data_link_revoke"),
    path("facts/imports/", import_views.imports, name="fact_imports"),
    path("facts/imports/<int:file_id>/remove/", import_views.remove, name="fact_import_remove"),
]
