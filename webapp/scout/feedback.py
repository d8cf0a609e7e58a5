"""What the user can tell their scout."""

from collections.abc import Mapping, Sequence
from datetime import time

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import capfirst

from accounts.models import User
from extraction.messages import GidError, say
from extraction.pages.text import tidy
from webapp.pages.box import MAX_QUERY_CHARACTERS, Wish, grant
from webapp.pages.engines import SAMPLES, default_engine_keys
from webapp.projects.models import Project
from webapp.schedules.timing import Repeat, Timing
from webapp.scout.jobs import send_on
from webapp.scout.models import Errand, Interest, Scout, ScoutPage

Role = ScoutPage.Role

MOST_QUERIES = 5  # of an interest
MORNING = time(8)


def new_scout(user: User) -> Scout:
    """Off, and not saved. Its timing waits for it to be turned on."""
    timing = Timing(Repeat.DAILY, user.time_zone, at=MORNING)
    engines = [*default_engine_keys(), *([SAMPLES] if settings.SAMPLES_PORT else [])]  # a demo may have no internet
    return Scout(user_id=user.pk, timing=timing, engines=engines)


def scout_of(user: User) -> Scout:
    Scout.objects.bulk_create([new_scout(user)], ignore_conflicts=True)
    return Scout.objects.select_related("user").get(user=user)


def checked_queries(lines: Sequence[str]) -> list[str]:
    queries = list(dict.fromkeys(filter(None, (tidy(line.replace("\0", "")) for line in lines))))
    if len(queries) > MOST_QUERIES:
        raise GidError(say("An interest may have at most %(limit)s queries.", limit=MOST_QUERIES))
    if any(len(query) > MAX_QUERY_CHARACTERS for query in queries):
        raise GidError(say("A query may have at most %(limit)s characters.", limit=MAX_QUERY_CHARACTERS))
    return queries


@transaction.atomic
def search_with(scout: Scout, shown: Mapping[Interest, Sequence[str]]) -> None:
    """Turns the scout on. From now on it sends the queries that were on the user's screen, and no others."""
    for interest, queries in shown.items():
        interest.approved = checked_queries(queries)
        interest.save(update_fields=["approved"])
    if not any(interest.approved for interest in shown):
        raise GidError(say("There is nothing to search for yet. Keep some pages in a project, or import bookmarks."))
    scout.is_on = True
    scout.set_timing(scout.timing)
    scout.save()
    send_on(scout, Errand.Kind.SEARCH)


@transaction.atomic
def turn_off(scout: Scout) -> None:
    scout.is_on, scout.next_at = False, None
    scout.save(update_fields=["is_on", "next_at"])
    scout.errands.exclude(kind=Errand.Kind.RETRAIN).delete()


def judge(find: ScoutPage, role: ScoutPage.Role) -> None:
    find.role, find.changed_at = role, timezone.now()
    if role == Role.LIKED:
        find.interest = None  # it was filed under the closest one, and may be the start of another
    find.save(update_fields=["role", "changed_at", "project", "interest"])
    send_on(find.scout, Errand.Kind.RETRAIN)


@transaction.atomic
def add_to_project(find: ScoutPage, project: Project | None) -> Project:
    """With no project, to a new one of the user's own. Adding a find is liking it."""
    user = find.scout.user
    name = capfirst(str(find.interest or find))[:200]
    find.project = project or Project.objects.create(workspace=user.own_workspace, created_by=user, name=name)
    grant(find.project, Wish(urls=[find.url]))
    judge(find, Role.LIKED)
    return find.project


def forget(pages: QuerySet[ScoutPage]) -> None:
    texts = dict.fromkeys(("url", "title", "summary", "resembles"), "")
    lists: dict[str, list[object]] = {name: [] for name in ("days", "signature", "shared_words")}
    pages.update(role=Role.FORGOTTEN, interest=None, project=None, packed_digest=None, visits=0, **texts, **lists)


@transaction.atomic
def delete_interest(interest: Interest) -> None:
    """What the user disliked stays disliked."""
    forget(interest.pages.exclude(role=Role.DISLIKED))
    interest.delete()
    send_on(interest.scout, Errand.Kind.RETRAIN)


def mute(interest: Interest, *, is_muted: bool) -> None:
    interest.is_muted = is_muted
    interest.save(update_fields=["is_muted"])
    send_on(interest.scout, Errand.Kind.RETRAIN)


def edit(interest: Interest, name: str, lines: Sequence[str]) -> None:
    """What is left empty, or as the scout made it, goes on following the examples."""
    queries = checked_queries(lines)
    interest.own_name = name
    interest.own_queries = [] if queries == interest.proposed else queries
    interest.approved = queries or interest.approved
    interest.save(update_fields=["own_name", "own_queries", "approved"])
