"""Histories into the scout. Taking the same visits twice changes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from extraction.history.files import read_history
from extraction.history.squid import SquidLog
from extraction.history.visits import MOST_PAGES, History, Tally, Visited
from webapp.deleting import delete_in_parts
from webapp.scout.models import Scout, ScoutPage, key_of


def uploaded_history(file: "UploadedFile[bytes]") -> History:
    """The file is not kept."""
    with NamedTemporaryFile() as copy:
        copy.writelines(file.chunks())
        copy.flush()
        return read_history(Path(copy.name), file.name or "")


def proxy_histories(logs: Iterable[SquidLog], scouts: Mapping[str, Scout]) -> dict[Scout, History]:
    """`scouts` are by Squid's user name in small letters. A client's address counts only on lines with no name."""
    tallies: defaultdict[Scout, Tally] = defaultdict(Tally)
    for log in logs:
        for user, client, visit in log.views():
            if scout := scouts.get(client if user == "-" else user):
                tallies[scout].add(visit)
    return {scout: tally.history() for scout, tally in tallies.items()}


@transaction.atomic
def take(scout: Scout, history: History) -> int:
    """Gives the number of pages that are new to the scout."""
    Scout.objects.select_for_update().get(pk=scout.pk)
    known = {page.key: page for page in scout.pages.only("scout", "key", "role", "days", "visits")}
    new, changed, now = [], [], timezone.now()
    for visited in history.pages:
        page = known.get(key := key_of(visited.url))
        if page is None:
            page = ScoutPage(scout=scout, key=key, role=ScoutPage.Role.READ, url=visited.url, changed_at=now)
            page.title = visited.title
            new.append(page)
        elif page.role != ScoutPage.Role.READ:
            continue
        total = Visited(visited.url, days=page.days, stated_visits=page.visits)
        total.absorb(visited)
        if page.pk and (total.days, total.visits) != (page.days, page.visits):
            changed.append(page)
        page.days, page.visits = total.days, total.visits
    ScoutPage.objects.bulk_create(new, ignore_conflicts=True)
    ScoutPage.objects.bulk_update(changed, ["days", "visits"], batch_size=200)
    delete_in_parts(ScoutPage.objects.filter(pk__in=scout.most_read().values("pk")[2 * MOST_PAGES :]))
    return len(new)
