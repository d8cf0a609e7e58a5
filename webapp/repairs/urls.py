from django.urls import path

from webapp.repairs import views

urlpatterns = [
    path("specs/repairs/<int:repair_id>/", views.repair_page, name="repair"),
    path("specs/repairs/<int:repair_id>/mark/", views.mark_changed_page, name="repair_mark"),
    path("specs/repairs/<int:repair_id>/undo/", views.undo_repair, name="repair_undo"),
    path("specs/repairs/<int:repair_id>/dismiss/", views.dismiss, name="repair_dismiss"),
]
