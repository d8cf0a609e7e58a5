from django.urls import path

from webapp.marking import views

urlpatterns = [
    path("marking/", views.marking, name="marking"),
    path("marking/<int:class_id>/", views.annotator, name="annotator"),
    path("marking/<int:class_id>/chooser/", views.chooser, name="annotator_chooser"),
    path("marking/<int:class_id>/act/", views.act, name="annotator_act"),
    path("marking/<int:class_id>/save/", views.save, name="annotator_save"),
]
