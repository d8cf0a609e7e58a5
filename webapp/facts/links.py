"""A stable address that gives the latest facts to Excel or pandas."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import access
from accounts.models import Role
from extraction.messages import GidError
from webapp.downloads import exported
from webapp.facts.models import DataLink
from webapp.facts.selection import Selection
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.templatetags.gid import said

LINK_FORMATS = ("xlsx", "csv", "json", "dbf")


@login_not_required
@require_safe
@never_cache
def data(request: HttpRequest, token: str, format_key: str) -> HttpResponseBase:
    """In its maker's language and zone, so that the columns are the same for whoever asks."""
    link = get_object_or_404(DataLink.objects.select_related("project", "user"), token=token, user__is_active=True)
    access.require(link.user, link.project.workspace_id, Role.VIEWER)
    if format_key not in LINK_FORMATS:
        raise Http404
    with translation.override(link.user.language), timezone.override(link.user.time_zone):
        try:
            return exported(format_key, Selection(link.project, {}).table(), "facts")[0]
        except GidError as error:
            return HttpResponse(said(error.message), "text/plain; charset=utf-8", status=409)


@project_view
def manage(request: ProjectRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        project.data_links.get_or_create(user=request.user)
        return redirect("data_links", project.pk)
    own = project.data_links.filter(user=request.user).first()
    addresses = (
        {key: settings.PUBLIC_URL + reverse("data", args=[own.token, key]) for key in LINK_FORMATS} if own else {}
    )
    others = project.data_links.exclude(user=request.user).select_related("user") if request.is_owner else ()
    return render(request, "facts/link.html", {"tab": "link", "link": own, "addresses": addresses, "others": others})


@require_POST
def _revoke(request: ProjectRequest, project: Project, link_id: int) -> HttpResponse:
    links = project.data_links.all() if request.is_owner else project.data_links.filter(user=request.user)
    get_object_or_404(links, pk=link_id).delete()
    return redirect("data_links", project.pk)


revoke = project_view(_revoke, Role.VIEWER)  # who may no longer edit must still be able to take a link back
