from django.urls import path

from webapp.parameters import views

urlpatterns = [
    path("parameters/", views.parameters, name="parameters"),
    path("parameters/add/", views.add, name="parameters_add"),
    path("parameters/copy/", views.copy, name="parameters_copy"),
    path("parameters/propose/", views.propose, name="parameters_propose"),
    path("parameters/download/", views.download_model, name="parameters_download"),
    path("parameters/<int:parameter_id>/", views.parameter, name="parameter"),
    path("parameters/<int:parameter_id>/remove/", views.remove, name="parameter_remove"),
    path("parameters/<int:parameter_id>/merge/", views.merge, name="parameter_merge"),
    path("parameters/<int:parameter_id>/split/", views.split, name="parameter_split"),
]
