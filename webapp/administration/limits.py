"""How much one user may take. A project counts against its keeper: the longest-standing owner of its workspace."""

from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Length
from django.utils import timezone

from accounts.models import Allowance, Installation, Membership, Role, User
from extraction.messages import GidError, say
from webapp.facts.models import Observation
from webapp.projects.models import Project
from webapp.runs.models import Run
from webapp.snapshots.models import Asset, Blob, Snapshot

MEGABYTE = 2**20
MEASURE_HOLDS = timedelta(minutes=1)


class Usage(NamedTuple):
    projects: int
    runs: int
    stored_bytes: int


def most_pages(project: Project) -> int:
    """In one run."""
    limit = _limit(_keeper(project), "max_pages")
    return settings.RUN_MAX_PAGES if limit is None else min(limit, settings.RUN_MAX_PAGES)


def require_free_run(project: Project) -> None:
    """Call it in the transaction that sets a run going."""
    keeper = _keeper(project)
    if not keeper.is_active and project.workspace.person_id:
        raise GidError(say("The owner's account is switched off, so the project does not run."))
    if (limit := _limit(keeper, "max_runs")) is None:
        return
    User.objects.select_for_update(no_key=True).get(pk=keeper.pk)  # or two projects could take the last place
    if _going(keeper).exclude(project=project).count() >= limit:
        raise GidError(
            say(
                "The limit of runs at once for %(user)s is %(limit)s. Wait for a run to end, or cancel one.",
                user=keeper.email,
                limit=limit,
            )
        )


def require_storage(project: Project) -> None:
    keeper = _keeper(project)
    if (limit := _limit(keeper, "max_megabytes")) is None:
        return
    allowance, now = Allowance.objects.get_or_create(user=keeper)[0], timezone.now()
    is_fresh = allowance.measured_at is not None and now - allowance.measured_at < MEASURE_HOLDS
    if is_fresh and allowance.stored_bytes < limit * MEGABYTE:
        return
    stored = _stored_bytes(keeper)
    Allowance.objects.filter(user=keeper).update(stored_bytes=stored, measured_at=now)
    if stored >= limit * MEGABYTE:
        raise GidError(
            say(
                "Projects of %(user)s have filled their %(limit)s MB. Delete one, or ask the administrator for more.",
                user=keeper.email,
                limit=limit,
            )
        )


def usage_of(user: User) -> Usage:
    return Usage(_kept_by(user).count(), _going(user).count(), _stored_bytes(user))


def _limit(user: User, name: str) -> int | None:
    own: int | None = getattr(getattr(user, "allowance", None), name, None)
    return getattr(Installation.current(), name) if own is None else own


def _owners() -> QuerySet[Membership]:
    return Membership.objects.filter(role=Role.OWNER).order_by("id")


def _keeper(project: Project) -> User:
    return _owners().filter(workspace=project.workspace_id).select_related("user__allowance")[0].user


def _kept_by(user: User) -> QuerySet[Project]:
    keeper = Subquery(_owners().filter(workspace=OuterRef("workspace")).values("user")[:1])
    return Project.objects.filter(workspace__memberships__user=user).alias(keeper=keeper).filter(keeper=user.pk)


def _going(user: User) -> QuerySet[Run]:
    return Run.objects.filter(project__in=_kept_by(user), finished_at=None)


def _stored_bytes(user: User) -> int:
    """Pages and their assets as they are packed, each content once, and the facts' values with their texts."""
    projects = list(_kept_by(user).values_list("pk", flat=True))
    users_of_blobs = Snapshot.objects.filter(project__in=projects), Asset.objects.filter(snapshot__project__in=projects)
    totals = [Blob.objects.filter(pk__in=it.values("blob")).aggregate(size=Sum("size")) for it in users_of_blobs]
    row = Length("packed_values") + Length("traces") + Length("url")
    totals.append(Observation.objects.filter(project__in=projects).aggregate(size=Sum(row)))
    return sum(it["size"] or 0 for it in totals)
