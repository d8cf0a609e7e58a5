"""What goes with a person who loses a project. Its specs, facts and schedules are the team's, and stay."""

from typing import Any

from django.dispatch import receiver

from accounts.models import Workspace
from accounts.teams import member_left
from webapp.facts.models import DataLink
from webapp.feeds.models import FeedLink
from webapp.marking.models import Draft


@receiver(member_left)
def forget_outsiders(team: Workspace, **_: Any) -> None:
    """Access is checked on every use in any case; this keeps an old data link from waking if its maker returns."""
    members = team.memberships.values("user")
    Draft.objects.filter(page_class__project__workspace=team).exclude(user__in=members).delete()
    FeedLink.objects.filter(project__workspace=team).exclude(user__in=members).delete()
    DataLink.objects.filter(project__workspace=team).exclude(user__in=members).delete()
