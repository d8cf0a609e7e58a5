from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme


def came_from(request: HttpRequest) -> str | None:
    """The screen that sent the request, if it is one of this site's."""
    address = request.headers.get("Referer", "")
    return address if url_has_allowed_host_and_scheme(address, request.get_host()) else None
