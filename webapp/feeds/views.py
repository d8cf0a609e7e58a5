from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import user_of
from webapp import samples
from webapp.feeds import sources
from webapp.feeds.jobs import start_gathering
from webapp.feeds.models import Feed
from webapp.pages.engines import SAMPLES
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, back, project_view
from webapp.reading.views import Browsing
from webapp.schedules.forms import TimingForm

STORIES_ON_A_SCREEN = 20
SAMPLE_SITES = ("science", "herald")


@require_POST
def new_feed(request: ProjectRequest) -> HttpResponse:
    """A project that begins as a feed: of the sample sites, if they are asked for."""
    user = user_of(request)
    project = request.project = user.own_workspace.projects.create(created_by=user, name=_("News"))
    if "samples" in request.POST and settings.SAMPLES_PORT:
        project.engines = [SAMPLES]
        project.save(update_fields=["engines"])
        sources.add_sources(project, _sample_addresses())
    return redirect("feed", project.pk)


@project_view
def feed(request: ProjectRequest, project: Project) -> HttpResponse:
    browsing = Browsing(request)
    page = Paginator(sources.stories_of(project, browsing.topic), STORIES_ON_A_SCREEN).get_page(request.GET.get("page"))
    context = {"tab": "feed", "browsing": browsing, "page": page, "sources": project.sources.all()}
    return render(request, "feeds/feed.html", context | {"sample_addresses": _sample_addresses()})


@project_view
def feed_settings(request: ProjectRequest, project: Project) -> HttpResponse:
    current = Feed.objects.filter(project=project).first()
    form = TimingForm(request.POST if request.method == "POST" else None, current.timing if current else None)
    if form.is_valid():
        sources.set_timing(project, form.timing)
        return redirect("feed", project.pk)
    link = project.feed_links.filter(user=request.user).first()
    context = {
        "tab": "sources",
        "form": form,
        "feed": current,
        "sources": project.sources.all(),
        "link": link,
        "address": link and settings.PUBLIC_URL + reverse("atom", args=[link.token]),
        "others": project.feed_links.exclude(user=request.user).select_related("user") if request.is_owner else (),
    }
    return render(request, "feeds/settings.html", context)


@project_view
@require_POST
def add_sources(request: ProjectRequest, project: Project) -> HttpResponse:
    sources.add_sources(project, request.POST.get("text", "").replace("\0", ""))
    return redirect("feed", project.pk)


@project_view
@require_POST
def remove_source(request: ProjectRequest, project: Project, source_id: int) -> HttpResponse:
    sources.remove_source(get_object_or_404(project.sources, pk=source_id))
    return back(request)


@project_view
@require_POST
def gather_now(request: ProjectRequest, project: Project) -> HttpResponse:
    start_gathering(project)
    return redirect("feed", project.pk)


def _sample_addresses() -> str:
    port = settings.SAMPLES_PORT
    return " ".join(samples.site_url(name, port) for name in SAMPLE_SITES) if port else ""
