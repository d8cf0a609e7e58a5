"""The pages that the scout learns from: those kept or marked in projects, and the most visited of the imports."""

from collections import Counter
from datetime import timedelta

from django.db.models import F, Q, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from accounts.models import User
from extraction.messages import say
from webapp.marking.models import Draft, SpecVersion
from webapp.pages.models import ProjectPage
from webapp.projects.scope import projects_of
from webapp.scout.digests import digest_of_kept
from webapp.scout.fetching import AT_ONCE, read
from webapp.scout.jobs import report
from webapp.scout.models import Errand, ScoutPage, key_of

KEPT_OF_A_CLASS = 10  # a catalogue of thousands is still one interest
MOST_KEPT = 100
MOST_VERSIONS = 200
MOST_READ = 150
READ_OF_A_SITE = 25
REST_OF_A_DEAD_LINK = timedelta(days=7)


def read_projects(errand: Errand) -> None:
    """A page that was dropped, or that the user may no longer see, stops being an example."""
    scout = errand.scout
    entries = {key_of(entry.url) if entry.url else entry.key: entry for entry in _kept_or_marked(scout.user)}
    scout.pages.filter(role=ScoutPage.Role.KEPT).exclude(key__in=entries).delete()
    scout.pages.filter(key__in=entries).filter(
        Q(role=ScoutPage.Role.FOUND) | Q(role=ScoutPage.Role.READ, packed_digest=None)
    ).delete()
    known = set(scout.pages.filter(key__in=entries).values_list("key", flat=True))
    new = [(key, entry) for key, entry in entries.items() if key not in known]
    for start in range(0, len(new), AT_ONCE):
        report(errand, say("Reading pages: %(done)s of %(total)s…", done=start, total=len(new)))
        some = new[start : start + AT_ONCE]
        digests = [digest_of_kept(entry) for _, entry in some]
        pages = [
            digest.fill(ScoutPage(scout=scout, key=key, role=ScoutPage.Role.KEPT, url=it.url, project_id=it.project_id))
            for (key, it), digest in zip(some, digests, strict=True)
            if digest and digest.keywords
        ]
        ScoutPage.objects.bulk_create(pages, ignore_conflicts=True)


def read_imports(errand: Errand) -> None:
    now = timezone.now()
    alive = errand.scout.most_read().exclude(packed_digest=None, tried_at__gt=now - REST_OF_A_DEAD_LINK)
    of_site: Counter[str] = Counter()
    chosen = []
    for page in alive.annotate(is_unread=Q(packed_digest=None)).only("scout", "url", "title"):
        of_site[page.site] += 1
        if of_site[page.site] <= READ_OF_A_SITE:
            chosen.append(page)
    unread = [page for page in chosen[:MOST_READ] if page.is_unread]
    for page, digest in zip(unread, read(errand, [page.url for page in unread], are_hits=False), strict=True):
        row = errand.scout.most_read().filter(pk=page.pk)  # the user may have made the scout forget it meanwhile
        row.update(tried_at=now)
        if digest:
            row.update(title=digest.title or page.title, packed_digest=digest.packed())


def _kept_or_marked(user: User) -> list[ProjectPage]:
    """In a team's project, only its maker is taken to have kept the pages."""
    stored = ProjectPage.objects.filter(project__in=projects_of(user), snapshot__isnull=False).order_by("-id")
    teachings = [
        *SpecVersion.objects.filter(author=user).values_list("teaching", flat=True)[:MOST_VERSIONS],
        *Draft.objects.filter(user=user).values_list("teaching", flat=True),
    ]
    marked = {snapshot for it in teachings for lesson in (it.page, it.item) for snapshot in lesson.marks}
    kept = stored.filter(Q(project__created_by=user) | Q(project__workspace__person=user), kept=True, is_item=False)
    kept = kept.annotate(place=Window(RowNumber(), partition_by=F("page_class"), order_by="id"))
    return [
        *stored.filter(snapshot__in=marked)[: MOST_KEPT // 2],
        *kept.filter(place__lte=KEPT_OF_A_CLASS)[:MOST_KEPT],
    ][:MOST_KEPT]
