"""What has become of pages, written down. Writing the same outcomes twice changes nothing."""

from collections.abc import Collection, Sequence

from extraction.fetching.plan import Stop
from webapp.bulk import chunks
from webapp.runs.models import Run, RunPage, RunPart
from webapp.runs.outcomes import Outcome
from webapp.runs.publishing import Publisher
from webapp.runs.table import admit, page_at
from webapp.snapshots.store import store_pages

PENDING = RunPage.State.PENDING


class Ledger:
    def __init__(self, run: Run) -> None:
        self._project = run.project
        self.parts = {part.pk: part for part in run.parts.select_related("spec_version")}
        self._publisher = Publisher(self.parts)

    def write(self, run: Run, outcomes: Sequence[Outcome]) -> None:
        """Call it with the run locked, and save the run afterwards."""
        self._share_knowledge(run)
        open_ids = {
            pk
            for ids in chunks(it.page.pk for it in outcomes)
            for pk, state in RunPage.objects.filter(pk__in=ids).values_list("pk", "state")
            if state == PENDING
        }
        fresh = [
            Outcome(it.page, PENDING) if it.trusted_on in self.parts[it.page.part_id].knowledge.distrusted else it
            for it in outcomes
            if it.page.pk in open_ids
        ]
        if fresh:
            self._store(fresh)
            self._enter(run, fresh)

    def _share_knowledge(self, run: Run) -> None:
        for part_id, shared in run.parts.values_list("pk", "knowledge"):
            knowledge = self.parts[part_id].knowledge
            knowledge.merge(shared)
            if knowledge != shared:
                RunPart.objects.filter(pk=part_id).update(knowledge=knowledge)
            if exposed := knowledge.distrusted - shared.distrusted:
                self._withdraw(run, part_id, exposed)

    def _withdraw(self, run: Run, part_id: int, shapes: Collection[str]) -> None:
        """The browser has disagreed with plain HTTP, so what was taken on trust is to be done again."""
        trusted = run.pages.filter(part_id=part_id, trusted_on__in=shapes)
        for ids in chunks(list(trusted.values_list("pk", flat=True))):
            self._enter(run, [Outcome(page, PENDING) for page in RunPage.objects.filter(pk__in=ids)])

    def _store(self, outcomes: Sequence[Outcome]) -> None:
        origins = [origin for it in outcomes if it.unstored for origin in it.origins]
        snapshots = store_pages(self._project, [page for it in outcomes for page in it.unstored])
        for origin, snapshot in zip(origins, snapshots, strict=True):
            origin.snapshot_id = snapshot.pk

    def _enter(self, run: Run, outcomes: Sequence[Outcome]) -> None:
        for outcome in outcomes:
            run.tally(outcome.page.state, -1)
            run.tally(outcome.state, 1)
            _apply(outcome)
        _turn_pages(run, outcomes)
        self._publisher.publish(run, {it.page: it.records for it in outcomes})


def _apply(outcome: Outcome) -> None:
    page = outcome.page
    page.state, page.reason, page.why, page.shift_id = outcome.state, outcome.reason, outcome.why, None
    page.trusted_on, page.validators = outcome.trusted_on, outcome.validators
    page.stop = (outcome.step and outcome.step.stop) or ""
    page.via = outcome.origins[-1].via if outcome.origins else ""
    if page.url:  # an uploaded page's snapshot is all there is of it
        ids = [origin.snapshot_id for origin in outcome.origins]
        page.earlier_snapshots, page.snapshot_id = ids[:-1], ids[-1] if ids else None


def _turn_pages(run: Run, outcomes: Sequence[Outcome]) -> None:
    turns = [
        (it.page, page_at(it.page, url, depth=it.page.depth, trail=it.step.trail, first_id=it.page.head_id))
        for it in outcomes
        if it.step and (url := it.step.next_url)
    ]
    for (page, _), following in zip(turns, admit(run, [wanted for _, wanted in turns]), strict=True):
        if following is None:
            page.stop = Stop.CAP
        elif following.first_id != page.head_id:  # the run has it already, and pages on from there
            page.stop = Stop.REPEATED_URL
