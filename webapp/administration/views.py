import functools
import shutil
from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import access
from accounts.forms import RegistrationForm
from accounts.models import Allowance, Installation, User
from accounts.views import sign_in
from extraction.messages import GidError
from webapp.administration.forms import LimitsForm, StandingForm
from webapp.administration.limits import usage_of
from webapp.administration.machinery import database_answers, machinery
from webapp.administration.models import Admission
from webapp.administration.users import reset_link, set_standing
from webapp.forms import cleaned
from webapp.runs.models import Run
from webapp.templatetags.gid import said

USERS_ON_A_SCREEN = 50
View = Callable[..., HttpResponse]


def admin_view(view: View) -> View:
    @functools.wraps(view)
    def checked(request: HttpRequest, **ids: int) -> HttpResponse:
        access.require_admin(access.user_of(request))
        return view(request, **ids)

    return checked


@admin_view
def users(request: HttpRequest) -> HttpResponse:
    installation = Installation.current()
    form = LimitsForm(request.POST if request.method == "POST" else None, installation)
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("admin_users")
    found = User.objects.filter(email__contains=request.GET.get("q", "").replace("\0", "").strip().lower()[:254])
    context = {
        "page": Paginator(found.order_by("email"), USERS_ON_A_SCREEN).get_page(request.GET.get("page")),
        "form": form,
        "is_open": installation.is_open,
        "admissions": _valid_admissions(),
    }
    return render(request, "administration/users.html", context)


@admin_view
def user(request: HttpRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    form = _limits_of(person, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return _user_screen(request, person, form)
    form.save()
    messages.success(request, _("Saved."))
    return redirect("admin_user", person.pk)


@admin_view
@require_POST
def standing(request: HttpRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    try:
        set_standing(person, **cleaned(StandingForm(request.POST)))
    except GidError as error:
        messages.error(request, said(error.message))
    else:
        messages.success(request, _("Saved."))
    has_resigned = person == request.user and not person.is_admin
    return redirect("dashboard") if has_resigned else redirect("admin_user", person.pk)


@admin_view
@require_POST
@never_cache
def give_reset_link(request: HttpRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    return _user_screen(request, person, _limits_of(person, None), reset_link(person))


@admin_view
@require_POST
def set_registration(request: HttpRequest) -> HttpResponse:
    installation = Installation.current()
    installation.registration_open = "open" in request.POST
    installation.save()
    return redirect("admin_users")


@admin_view
@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    access.user_of(request).admissions.create()
    return redirect("admin_users")


@admin_view
@require_POST
def revoke(request: HttpRequest, admission_id: int) -> HttpResponse:
    get_object_or_404(Admission, pk=admission_id).delete()
    return redirect("admin_users")


@login_not_required
def admission(request: HttpRequest, token: str) -> HttpResponse:
    link = _valid_admissions().filter(token=token)
    if not link.exists():
        return render(request, "teams/no_invitation.html", status=404)
    if request.user.is_authenticated:  # the link is left for the person that it was meant for
        return redirect("dashboard")
    form = RegistrationForm(request.POST or None)
    newcomer = None
    if form.is_valid():
        with transaction.atomic():
            if not link.select_for_update().exists():  # somebody else was quicker
                return render(request, "teams/no_invitation.html", status=404)
            if newcomer := form.create_user():
                link.delete()
    if newcomer is None:
        return render(request, "registration/register.html", {"form": form})
    sign_in(request, newcomer)
    return redirect("dashboard")


@admin_view
def workers(request: HttpRequest) -> HttpResponse:
    context = {
        "machinery": machinery(),
        "database": connection.display_name,
        "free_bytes": shutil.disk_usage(settings.DATA_DIR).free,
        "mail_is_set": settings.MAIL_IS_SET,
        "runs_going": Run.objects.filter(finished_at=None).count(),
    }
    return render(request, "administration/workers.html", context)


@login_not_required
@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Missing workers are told but are no 503: a balancer must not take away a site that can still show its facts."""
    found = machinery()
    parts = {
        "database": database_answers(),
        "redis": found.redis,
        "workers": found.is_staffed,
        "scheduler": found.scheduler,
    }
    status = "ok" if all(parts.values()) else "degraded" if parts["database"] and parts["redis"] else "down"
    return JsonResponse({"status": status, **parts}, status=503 if status == "down" else 200)


def _valid_admissions() -> QuerySet[Admission]:
    return Admission.objects.filter(expires_at__gt=Now())


def _limits_of(person: User, data: object) -> LimitsForm:
    return LimitsForm(data, Allowance.objects.filter(user=person).first() or Allowance(user=person))


def _user_screen(request: HttpRequest, person: User, form: LimitsForm, link: str = "") -> HttpResponse:
    standing_form = StandingForm(initial={"is_active": person.is_active, "is_admin": person.is_admin})
    context = {"person": person, "form": form, "standing": standing_form, "usage": usage_of(person), "link": link}
    return render(request, "administration/user.html", context)
