"""Which pending pages a shift takes next."""

import time
from collections import Counter
from collections.abc import Sequence

from django.db.models import QuerySet

from webapp.runs.models import RunPage, Shift

SITES_AT_ONCE = 16
MOST_PAGES_A_SITE = 1000
SURVEY_SECONDS = 2


class Leases:
    """A site's batch grows with its speed: a slow site's pages stay free, and a fast one never runs dry."""

    def __init__(self, shift: Shift, least: int) -> None:
        self._shift, self._least = shift, least
        self._sites: list[str] = []
        self._surveyed_at, self._taken_at = 0.0, time.monotonic()
        self._growth = 2.0
        self.has_sites_to_spare = False

    def take(self, held: Sequence[RunPage], just_ended: Sequence[RunPage]) -> list[RunPage]:
        """Call it with the run locked."""
        # No more than two seconds' work, since stored pages wait their turn in memory.
        self._growth, self._taken_at = 2 / max(time.monotonic() - self._taken_at, 1), time.monotonic()
        holding, speed = Counter(page.site for page in held), Counter(page.site for page in just_ended)
        self._sites = [site for site in self._sites if holding[site] or speed[site]]
        taken = self._take_from(self._sites, holding, speed)
        if not (held or taken) or time.monotonic() - self._surveyed_at > SURVEY_SECONDS:
            new = self._new_sites(is_idle=not (held or taken))
            self._sites += new
            taken += self._take_from(new, holding, speed)
        RunPage.objects.filter(pk__in=[page.pk for page in taken]).update(shift_id=self._shift.pk)
        return taken

    def _take_from(self, sites: list[str], holding: Counter[str], speed: Counter[str]) -> list[RunPage]:
        taken: list[RunPage] = []
        for site in sites:
            wanted = min(max(int(self._growth * speed[site]), self._least), MOST_PAGES_A_SITE) - holding[site]
            if wanted > 0:
                taken += self._pending().filter(shift_id=None, site=site).order_by("id")[:wanted]
        return taken

    def _new_sites(self, *, is_idle: bool) -> list[str]:
        """Those that no other shift is on. With nothing else to do, a shift helps on another's."""
        self._surveyed_at = time.monotonic()
        if is_idle:
            self._sites = []
        waiting = self._sites_of(self._pending().filter(shift_id=None)) - set(self._sites)
        others = self._shift.run.shifts.exclude(pk=self._shift.pk).values("pk")
        free = waiting and waiting - self._sites_of(self._pending().filter(shift_id__in=others))
        room = SITES_AT_ONCE - len(self._sites)
        self.has_sites_to_spare = len(free) > room
        return list(free or (waiting if is_idle else ()))[:room]

    def _pending(self) -> QuerySet[RunPage]:
        return RunPage.objects.filter(run_id=self._shift.run_id, state=RunPage.State.PENDING).order_by()

    @staticmethod
    def _sites_of(pages: QuerySet[RunPage]) -> set[str]:
        return set(pages.values_list("site", flat=True).distinct())
