from django.urls import path

from webapp.administration import own_account, views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("account/export/", own_account.download, name="account_export"),
    path("account/delete/", own_account.delete, name="account_delete"),
    path("account/register/<slug:token>/", views.admission, name="admission"),
    path("administration/users/", views.users, name="admin_users"),
    path("administration/users/<int:user_id>/", views.user, name="admin_user"),
    path("administration/users/<int:user_id>/standing/", views.standing, name="admin_standing"),
    path("administration/users/<int:user_id>/reset/", views.give_reset_link, name="admin_reset_link"),
    path("administration/registration/", views.set_registration, name="admin_registration"),
    path("administration/invitations/", views.invite, name="admin_invite"),
    path("administration/invitations/<int:admission_id>/revoke/", views.revoke, name="admin_revoke"),
    path("administration/workers/", views.workers, name="admin_workers"),
]
