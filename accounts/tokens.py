"""API tokens: making one, knowing it again, and taking it back."""

import hashlib
import secrets

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import user_of
from accounts.models import Token, User

MAX_TOKENS = 100


class TokenForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name", "can_write"]
        labels = {"can_write": gettext_lazy("It may also change things and start runs")}


def issue_token(user: User, name: str, *, can_write: bool) -> str:
    """Gives the secret, which is never seen again."""
    secret = f"gid_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, digest=_digest(secret), can_write=can_write)
    return secret


def token_with(secret: str) -> Token | None:
    token = Token.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()
    if token and token.used_on != (today := timezone.now().date()):  # so that a reading script seldom has to write
        Token.objects.filter(pk=token.pk).update(used_on=today)
    return token


def _digest(secret: str) -> str:
    # A secret of 256 random bits cannot be guessed, so it needs neither a salt nor a slow hash.
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()


@never_cache
def create(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and user.tokens.count() >= MAX_TOKENS:
        form.add_error(None, _("You have too many tokens. Revoke some first."))
    secret = issue_token(user, **form.cleaned_data) if form.is_valid() else ""
    return render(request, "accounts/token.html", {"form": form, "secret": secret})


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(user_of(request).tokens, pk=token_id).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("profile")
