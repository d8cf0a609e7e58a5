from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

Handler = Callable[[HttpRequest], HttpResponse]

SITE_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(handler: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        response.headers.setdefault("Content-Security-Policy", SITE_POLICY)
        return response

    return middleware


def whole_page_sign_in(handler: Handler) -> Handler:
    """When a session ends, htmx must not swap the sign-in page into a corner of the screen."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        if "HX-Request" in request.headers and response.get("Location", "").startswith(reverse("login")):
            return HttpResponseClientRefresh()
        return response

    return middleware
