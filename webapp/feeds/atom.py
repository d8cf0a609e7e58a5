"""The feed for a reading program, at an address that can be taken back."""

import re
from html import escape

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import access
from accounts.models import Role
from webapp.feeds.models import FeedLink
from webapp.feeds.sources import stories_of
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view

ENTRIES = 100
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@login_not_required
@require_safe
@never_cache
def atom(request: HttpRequest, token: str) -> HttpResponse:
    link = get_object_or_404(FeedLink.objects.select_related("project", "user"), token=token, user__is_active=True)
    project = link.project
    access.require(link.user, project.workspace_id, Role.VIEWER)
    feed = Atom1Feed(
        _legal(project.name), settings.PUBLIC_URL + reverse("feed", args=[project.pk]), "", author_name="Gid"
    )
    for item in stories_of(project)[:ENTRIES]:
        document = item.document
        feed.add_item(
            _legal(str(document)),
            document.url,
            escape(_legal(document.summary)),  # Django declares a summary to be HTML
            unique_id=settings.PUBLIC_URL + document.get_absolute_url(),
            pubdate=item.published_at,
            updateddate=item.published_at,
            categories=[_legal(filing.topic.name) for filing in document.filings.all()],
        )
    return HttpResponse(feed.writeString("utf-8"), feed.content_type)


@project_view
@require_POST
def make_link(request: ProjectRequest, project: Project) -> HttpResponse:
    project.feed_links.get_or_create(user=request.user)
    return redirect("feed_settings", project.pk)


@require_POST
def _revoke(request: ProjectRequest, project: Project, link_id: int) -> HttpResponse:
    links = project.feed_links.all() if request.is_owner else project.feed_links.filter(user=request.user)
    get_object_or_404(links, pk=link_id).delete()
    return redirect("feed_settings", project.pk)


revoke = project_view(_revoke, Role.VIEWER)  # who may no longer edit must still be able to take a link back


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub("", text)
