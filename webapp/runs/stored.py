"""A page of a run read from its snapshots, with no fetching."""

from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.running.reading import read_visit
from extraction.specs.format import Spec
from webapp.runs.models import RunPage
from webapp.runs.outcomes import Outcome, outcome_of
from webapp.snapshots.models import Snapshot
from webapp.snapshots.store import load_page


def stored_states(holder: RunPage | None) -> dict[Page, int]:
    """The holder's pages in the order seen, with their snapshots. None at all if any has expired."""
    if holder is None or holder.snapshot_id is None:
        return {}
    ids = [*holder.earlier_snapshots, holder.snapshot_id]
    snapshots = Snapshot.objects.in_bulk(ids)
    return {load_page(snapshots[it]): it for it in ids} if len(snapshots) == len(ids) else {}


def read_stored(page: RunPage, spec: Spec, states: dict[Page, int]) -> Outcome:
    if not states:
        reason = say("There is no stored copy of this page. Start an ordinary run to fetch it.")
        return Outcome(page, RunPage.State.NOT_REACHED, reason)
    try:
        visit = read_visit(spec, page.url, list(states))
    except GidError as error:
        return Outcome(page, RunPage.State.FAILED, error.message)
    visit.why = say("Read from its stored copy.")
    return outcome_of(page, spec, visit, states)
