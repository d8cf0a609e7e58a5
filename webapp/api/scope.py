"""Who is calling, and about which project. It is settled before an operation or its input is looked at."""

from typing import cast

from django.http import HttpRequest
from django.utils import timezone, translation
from ninja.security import HttpBearer

from accounts import access
from accounts.models import Role, Token
from accounts.tokens import token_with
from webapp.projects.scope import ProjectRequest, enter


class TokenAuth(HttpBearer):
    """Takes no session cookie, so another site cannot make a browser call the API."""

    def __init__(self, role: Role | None = None) -> None:
        super().__init__()
        self.role = role

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = token_with(token)
        if found is None:
            return None
        request.user = found.user
        translation.activate(found.user.language)
        timezone.activate(found.user.time_zone)
        access.require_token(found, request.method)
        ids = request.resolver_match.kwargs if request.resolver_match else {}
        if "project_id" in ids:
            enter(cast(ProjectRequest, request), ids["project_id"], self.role)
        return found
