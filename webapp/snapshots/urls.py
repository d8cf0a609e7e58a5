from django.urls import path

from webapp.snapshots import views

urlpatterns = [
    path("snapshots/<int:snapshot_id>/", views.page, name="snapshot"),
    path("assets/<int:asset_id>/", views.asset, name="asset"),
]
