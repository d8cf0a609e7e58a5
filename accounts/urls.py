from django.conf import settings
from django.contrib.auth import views as auth
from django.urls import path

from accounts import tokens, views

reset_sent = auth.PasswordResetDoneView.as_view(extra_context={"mail_is_set": settings.MAIL_IS_SET})

urlpatterns = [
    path("", views.profile, name="profile"),
    path("tokens/", tokens.create, name="token_create"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke, name="token_revoke"),
    path("register/", views.register, name="register"),
    path("sign-in/", views.SignIn.as_view(), name="login"),
    path("sign-out/", auth.LogoutView.as_view(), name="logout"),
    path("password/", auth.PasswordChangeView.as_view(), name="password_change"),
    path("password/changed/", auth.PasswordChangeDoneView.as_view(), name="password_change_done"),
    path("reset/", views.ResetPassword.as_view(), name="password_reset"),
    path("reset/sent/", reset_sent, name="password_reset_done"),
    path("reset/<uidb64>/<token>/", auth.PasswordResetConfirmView.as_view(), name="password_reset_confirm"),
    path("reset/done/", auth.PasswordResetCompleteView.as_view(), name="password_reset_complete"),
]
