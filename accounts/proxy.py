"""What the site knows of a visitor when a proxy stands between them."""

from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    """The proxy adds the last entry of X-Forwarded-For. Any before it are the visitor's own words."""
    if settings.BEHIND_TLS_PROXY:
        with suppress(ValueError):
            return str(ip_address(request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()))
    return request.META.get("REMOTE_ADDR")
