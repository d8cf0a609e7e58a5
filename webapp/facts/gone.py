"""A row that a run did not see is gone, unless a page that could have held it gave nothing."""

from collections import Counter

from django.db.models import F

from webapp.bulk import chunks
from webapp.facts.models import Fact, FactBase, Outage
from webapp.facts.outages import forget_outages, note_outages, outages_in
from webapp.facts.stored import milliseconds
from webapp.runs.models import Run


def mark_gone(base: FactBase, run: Run) -> None:
    """The base must be locked. A dated row stays, since the site has only moved on to another day."""
    if run.state != Run.State.FINISHED or run.finished_at is None or run.is_cut_short or not run.extracted:
        return
    note_outages(base, run)
    doubt = _Doubt(run)
    remnants = Fact.objects.filter(observation__run=run, void=True, previous_id__isnull=False)
    unseen = Fact.objects.filter(project_id=run.project_id, ended=None, run_id__lt=run.pk, key=F("line"))
    rows = unseen.exclude(pk__in=remnants.values("previous_id")).values_list(
        "pk", "run_id", "observation__url", "observation__origin", "observation__spec_version__page_class"
    )
    gone = [row[0] for row in rows.iterator() if not doubt.covers(*row[1:])]
    for ids in chunks(gone):
        Fact.objects.filter(pk__in=ids).update(ended=milliseconds(run.finished_at), gone_in=run)


def unmark_gone(run: Run) -> None:
    """For a run whose pages are about to change. Call it in a transaction."""
    forget_outages(FactBase.locked(run.project_id), run)
    Fact.objects.filter(gone_in=run).update(ended=None, gone_in=None)


class _Doubt:
    """By address and by class: a row that was last seen before this run may be on a page that gave nothing."""

    def __init__(self, run: Run) -> None:
        self._addresses, self._classes = Counter[str](), Counter[int | None]()
        for outage in outages_in(run).iterator():
            horizon = _horizon(outage, run)
            for url in outage.url, outage.first_url:
                self._addresses[url] = max(self._addresses[url], horizon)
            if outage.hides_items:  # an item's row does not say which list led to it
                self._classes[outage.page_class_id] = max(self._classes[outage.page_class_id], horizon)

    def covers(self, seen_in: int, url: str, origin: str, page_class_id: int | None) -> bool:
        return seen_in < max(self._addresses[url], self._addresses[origin], self._classes[page_class_id])


def _horizon(outage: Outage, run: Run) -> int:
    if outage.kind == Outage.Kind.BREAK:  # any row of the list may have slid past the break
        return run.pk
    if outage.kind == Outage.Kind.END and outage.since < run.pk:  # an error page passes, but a shorter list stays
        return 0
    return outage.since  # a row that has been seen since then was on some other page
