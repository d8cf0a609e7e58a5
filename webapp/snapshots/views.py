"""A stored page is hostile: no script of it runs, and the viewer's browser sends nothing to its site."""

from collections.abc import Callable, Collection

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.cache import cache_control

from extraction.pages.inert import inert_css, inert_html
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.snapshots.models import Asset, Snapshot
from webapp.snapshots.store import content_of, load_page

INERT_POLICY = (
    "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'; sandbox allow-same-origin"
)
UNCHANGING = cache_control(private=True, max_age=24 * 3600)


def inert_page(
    snapshot: Snapshot,
    highlight: Collection[int] = (),
    link_url: Callable[[str], str | None] | None = None,
    lenders: Collection[int] = (),
) -> HttpResponse:
    """For an `<iframe sandbox="allow-same-origin">`. A run stores no styles: `lenders` are snapshots that have them."""
    return _inert(inert_html(load_page(snapshot), _asset_addresses(snapshot, lenders), link_url, highlight))


@project_view
@UNCHANGING
def page(request: ProjectRequest, project: Project, snapshot_id: int) -> HttpResponse:
    return inert_page(get_object_or_404(project.snapshots, pk=snapshot_id))


@project_view
@UNCHANGING
def asset(request: ProjectRequest, project: Project, asset_id: int) -> HttpResponse:
    found = get_object_or_404(Asset, pk=asset_id, snapshot__project=project)
    content, mime = content_of(found.blob_id), found.mime.partition(";")[0].strip().lower()
    if mime == "text/css":
        return _inert(inert_css(content, found.url, _asset_addresses(found.snapshot)), "text/css; charset=utf-8")
    # A site must not be able to serve a script or a page from our own address.
    return _inert(content, mime if mime.startswith(("image/", "font/")) else "application/octet-stream")


def _asset_addresses(snapshot: Snapshot, lenders: Collection[int] = ()) -> Callable[[str], str | None]:
    assets = Asset.objects.filter(snapshot__in=[*lenders, snapshot.pk]).values_list("url", "pk")
    return {url: reverse("asset", args=[snapshot.project_id, pk]) for url, pk in assets}.get


def _inert(content: str | bytes, mime: str = "text/html; charset=utf-8") -> HttpResponse:
    headers = {"Content-Security-Policy": INERT_POLICY, "X-Frame-Options": "SAMEORIGIN"}
    return HttpResponse(content, mime, headers=headers)
