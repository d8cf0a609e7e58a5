from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import user_of
from accounts.referring import came_from
from extraction.messages import GidError
from webapp.alerts.forms import ChannelForm, add_channel
from webapp.alerts.models import Channel
from webapp.alerts.notifying import inbox_of, send_test
from webapp.forms import cleaned
from webapp.projects.models import Project
from webapp.projects.scope import ProjectRequest, project_view
from webapp.templatetags.gid import said

NOTICES_ON_A_SCREEN = 30


def inbox(request: HttpRequest) -> HttpResponse:
    """Opening it marks what it shows as read."""
    user = user_of(request)
    notices = inbox_of(user).select_related("project").prefetch_related("deliveries__channel")
    page = Paginator(notices, NOTICES_ON_A_SCREEN).get_page(request.GET.get("page"))
    user.notices.filter(pk__in=[notice.pk for notice in page if not notice.is_read]).update(is_read=True)
    return render(request, "alerts/inbox.html", {"page": page})


def channels(request: HttpRequest) -> HttpResponse:
    return render(request, "alerts/channel_states.html")


@require_POST
def create_channel(request: HttpRequest) -> HttpResponse:
    try:
        channel = add_channel(user_of(request), **cleaned(ChannelForm(request.POST)))
    except GidError as error:
        messages.error(request, said(error.message))
    else:
        if channel.kind == Channel.Kind.WEBHOOK:
            shown_once = _("Requests are signed with this secret. Copy it now, it is shown only once: %(secret)s")
            messages.success(request, shown_once % {"secret": channel.target.secret})
    return redirect(came_from(request) or "inbox")


@require_POST
def test_channel(request: HttpRequest, channel_id: int) -> HttpResponse:
    send_test(get_object_or_404(user_of(request).channels, pk=channel_id))
    return channels(request)


@require_POST
def remove_channel(request: HttpRequest, channel_id: int) -> HttpResponse:
    get_object_or_404(user_of(request).channels, pk=channel_id).delete()
    return redirect(came_from(request) or "inbox")


@project_view
@require_POST
def remove_rule(request: ProjectRequest, project: Project, rule_id: int) -> HttpResponse:
    get_object_or_404(project.rules, pk=rule_id).delete()
    return redirect("schedule", project.pk)
