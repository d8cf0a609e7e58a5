from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.access import may_register, user_of
from accounts.forms import ProfileForm, RegistrationForm
from accounts.models import User


class SignIn(auth_views.LoginView):
    redirect_authenticated_user = True

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().get(request, *args, **kwargs) if User.objects.exists() else redirect("register")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(may_register=may_register(), **kwargs)


class ResetPassword(auth_views.PasswordResetView):
    def form_valid(self, form: Any) -> HttpResponse:
        """The link in the letter is at the public address, whatever host a proxy passed on."""
        public = urlsplit(settings.PUBLIC_URL)
        self.extra_email_context = {"protocol": public.scheme, "domain": public.netloc, "site_name": public.netloc}
        return super().form_valid(form)


@login_not_required
def register(request: HttpRequest) -> HttpResponse:
    if not may_register():
        return render(request, "registration/closed.html", status=403)
    form = RegistrationForm(request.POST or None)
    if user := form.create_user():
        sign_in(request, user)
        return redirect("dashboard")
    return render(request, "registration/register.html", {"form": form, "is_first": not User.objects.exists()})


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def profile(request: HttpRequest) -> HttpResponse:
    form = ProfileForm(request.POST or None, instance=user_of(request))
    if not form.is_valid():
        return render(request, "accounts/profile.html", {"form": form})
    user = form.save()
    with translation.override(user.language):
        messages.success(request, _("Saved."))
    response = redirect("profile")
    response.set_cookie(settings.LANGUAGE_COOKIE_NAME, user.language, max_age=settings.LANGUAGE_COOKIE_AGE)
    return response
