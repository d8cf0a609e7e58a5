"""Addresses that count from today move on with the calendar, or a schedule would read the same day for ever."""

from datetime import date
from zoneinfo import ZoneInfo

from django.utils import timezone

from extraction.records.ranges import expand_template
from webapp.bulk import chunks
from webapp.pages.models import MovingAddress, ProjectPage, key_of
from webapp.projects.models import Project


def note_moving(project: Project, templates: list[str]) -> None:
    """The templates have just been spelled out, in the user's zone."""
    spelled = {"day": timezone.localdate(), "zone": timezone.get_current_timezone_name()}
    for template in templates:
        project.moving_addresses.update_or_create(template=template, defaults=spelled)


def move_on(project: Project) -> None:
    """Call it in a transaction. Days that are left behind are dropped, unless another template now reaches them."""
    left, reached = set[str](), set[str]()
    for address in project.moving_addresses.all():
        today = timezone.localdate(timezone=ZoneInfo(address.zone))
        old, new = (expand_template(address.template, day) for day in (address.day, today))
        reached.update(new)
        if old != new and (class_id := _class_of(project, old)):
            _add(address, set(new).difference(old), class_id, today)
            left.update(old)
    for keys in chunks(map(key_of, left - reached)):
        behind = project.pages.filter(key__in=keys, is_item=False)
        behind.filter(snapshot=None).delete()
        behind.update(kept=False)  # a stored page may be the one that was marked


def _class_of(project: Project, urls: list[str]) -> int | None:
    """None once the user has dropped all of these pages, which is how a template is stopped."""
    kept = project.pages.filter(kept=True, is_item=False, page_class__isnull=False)
    found = (
        kept.filter(key__in=keys).values_list("page_class", flat=True).last() for keys in chunks(map(key_of, urls))
    )
    return next(filter(None, found), None)


def _add(address: MovingAddress, urls: set[str], class_id: int, today: date) -> None:
    details = {"page_class_id": class_id, "state": ProjectPage.State.LISTED}
    pages = [ProjectPage.at(address.project, url, **details) for url in sorted(urls)]
    unique = ["project", "key", "is_item"]
    ProjectPage.objects.bulk_create(pages, update_conflicts=True, update_fields=["kept"], unique_fields=unique)
    address.day = today
    address.save(update_fields=["day"])
