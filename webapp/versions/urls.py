from django.urls import path

from webapp.versions import views

urlpatterns = [
    path("specs/", views.specs, name="specs"),
    path("specs/import/", views.import_file, name="spec_import"),
    path("specs/versions/<int:version_id>/download/", views.download_spec, name="spec_download"),
    path("specs/<int:class_id>/", views.class_versions, name="spec_versions"),
    path("specs/<int:class_id>/compare/", views.compare_versions, name="spec_compare"),
    path("specs/<int:class_id>/restore/", views.restore_version, name="spec_restore"),
]
