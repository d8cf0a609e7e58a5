from django.urls import path

from webapp.marking import from_run, views

urlpatterns = [
    path("marking/", views.marking, name="marking"),
    path("marking/from-run/<int:run_page_id>/", from_run.mark_run_page, name="mark_run_page"),
    path("marking/<int:class_id>/", views.annotator, name="annotator"),
    path("marking/<int:class_id>/chooser/", views.chooser, name="annotator_chooser"),
    path("marking/<int:class_id>/act/", views.act, name="annotator_act"),
    path("marking/<int:class_id>/save/", views.save, name="annotator_save"),
]
