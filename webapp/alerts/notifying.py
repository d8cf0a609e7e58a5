"""How any part of the site tells people something."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone, translation

from accounts.models import Role, User
from extraction.messages import Message, say
from webapp.alerts.models import Channel, Hit, Notice
from webapp.projects.models import Project
from webapp.projects.scope import projects_of


@transaction.atomic
def notify(
    project: Project | None,
    message: Message,
    link: str,
    details: Sequence[Message] = (),
    *,
    to: Iterable[User] | None = None,
    hits: Sequence[Hit] = (),
) -> None:
    """Puts it into inboxes, and from there onto each person's channels. `link` is a path on this site.

    Without `to`, it goes to the project's owners and to its maker. Whoever may not see the project gets nothing.
    """
    for user in _keepers(project) if to is None and project else to or ():
        if may_hear(user, project):
            notice = user.notices.create(
                project=project, message=message, details=list(details), hits=list(hits), link=link
            )
            for channel in user.channels.all():
                if channel.is_usable:
                    notice.deliveries.create(channel=channel)


@transaction.atomic
def send_test(channel: Channel) -> None:
    if not channel.deliveries.filter(state="waiting", notice__is_test=True).exists():
        message = say("This is a test. Alerts from Gid will arrive here.")
        notice = channel.user.notices.create(message=message, link=reverse("inbox"), is_test=True, is_read=True)
        notice.deliveries.create(channel=channel)


def may_hear(user: User, project: Project | None) -> bool:
    return user.is_active and (project is None or projects_of(user).filter(pk=project.pk).exists())


def inbox_of(user: User) -> QuerySet[Notice]:
    return user.notices.filter(Q(project=None) | Q(project__in=projects_of(user)), is_test=False)


@contextmanager
def speaking_to(user: User) -> Iterator[None]:
    with translation.override(user.language), timezone.override(user.time_zone):
        yield


def _keepers(project: Project) -> list[User]:
    keepers = project.workspace.memberships.filter(Q(role=Role.OWNER) | Q(user=project.created_by_id))
    return [membership.user for membership in keepers.select_related("user")]
