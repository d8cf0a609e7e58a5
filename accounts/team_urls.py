from django.urls import path

from accounts import team_views as views

urlpatterns = [
    path("", views.team_list, name="teams"),
    path("join/<slug:token>/", views.join, name="join"),
    path("<int:team_id>/", views.team_page, name="team"),
    path("<int:team_id>/rename/", views.rename, name="team_rename"),
    path("<int:team_id>/delete/", views.delete, name="team_delete"),
    path("<int:team_id>/leave/", views.leave, name="team_leave"),
    path("<int:team_id>/invitations/", views.invite, name="team_invite"),
    path("<int:team_id>/invitations/<int:invitation_id>/revoke/", views.revoke, name="invitation_revoke"),
    path("<int:team_id>/members/<int:member_id>/role/", views.set_role, name="member_role"),
    path("<int:team_id>/members/<int:member_id>/remove/", views.remove, name="member_remove"),
]
