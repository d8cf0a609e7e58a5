"""A shift's round: lease pages, let them be fetched for a moment, write what has ended."""

import time
from datetime import timedelta

from django.utils import timezone

from webapp.pages.fetching import fetcher_for
from webapp.runs.closing import leave
from webapp.runs.disk import require_room
from webapp.runs.lanes import Lanes
from webapp.runs.leasing import Leases
from webapp.runs.ledger import Ledger
from webapp.runs.models import Run, RunPage, Shift
from webapp.runs.outcomes import Outcome
from webapp.runs.staffing import hire, holding
from webapp.runs.visiting import Visitor

SHIFT_SECONDS = 60
SHORTEST_SHIFT_SECONDS = 10  # when another run is waiting for a worker
PATIENCE = timedelta(seconds=2)  # a job that has waited this long has no free worker
ROUND_SECONDS = 0.4
SECONDS_WORTH_HELP = 30  # a helper has to start a browser of its own
SECONDS_TO_JUDGE_SPEED = 5


class Work:
    def __init__(self, shift: Shift) -> None:
        self._shift, self._began = shift, time.monotonic()
        fetcher = fetcher_for(shift.run.project)
        self._is_paced = fetcher.settings.delay > 0
        self._ledger = Ledger(shift.run)
        self._visitor = Visitor(shift.run, self._ledger.parts, fetcher)
        self._lanes = Lanes(fetcher)
        self._leases = Leases(shift, least=self._lanes.width)
        self._is_over, self._ended = False, 0
        self._warm_since = self._began  # when the first page ended: the browser's start says nothing of the speed

    def go(self) -> bool:
        """Gives what `leave` does. It leaves before the browser is closed, so the run need not wait for that."""
        with self._lanes:
            while self._visit_all() == 0:
                # The site may have changed since the last spot check, and then there are pages to do again.
                self._lanes.run(self._visitor.final_check)
                if self._round([]).pending == 0:
                    break
            return leave(self._shift)

    def _visit_all(self) -> int:
        """Until this shift has no more to do. Gives the number of pages that the run still waits for."""
        while True:
            run = self._round(self._lanes.wait(ROUND_SECONDS))
            if not self._lanes.pages:
                return run.pending

    def _round(self, ended: list[Outcome]) -> Run:
        require_room()
        taken: list[RunPage] = []
        with holding(self._shift) as run:
            self._ledger.write(run, ended)
            if not self._ended:
                self._warm_since = time.monotonic()
            self._ended += len(ended)
            if not self._is_over and self._should_hand_over():
                self._is_over = True
                self._lanes.drain()
                if run.pending:
                    hire(run)
            if not self._is_over:
                taken = self._leases.take(self._lanes.pages, [outcome.page for outcome in ended])
                if self._leases.has_sites_to_spare or self._is_far_from_done(run):
                    hire(run)
        for page, visit in self._visitor.errands(taken):
            self._lanes.start(page, visit)
        return run

    def _is_far_from_done(self, run: Run) -> bool:
        """Where the pace of the sites is the limit, no other worker could help."""
        worked, free = time.monotonic() - self._warm_since, run.pending - len(self._lanes.pages)
        if self._is_paced or not self._ended or worked < SECONDS_TO_JUDGE_SPEED:
            return False
        return free * worked / self._ended > SECONDS_WORTH_HELP * run.shifts.count()

    def _should_hand_over(self) -> bool:
        """Runs take turns, so that a long one starves no other."""
        worked = time.monotonic() - self._began
        if worked < SHORTEST_SHIFT_SECONDS:
            return False
        waiting = Shift.objects.filter(begun=False, queued_at__lt=timezone.now() - PATIENCE)
        unserved = waiting.exclude(run__shifts__begun=True)
        return worked > SHIFT_SECONDS or unserved.exists()
