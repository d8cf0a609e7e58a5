"""A run's troubles, measured against the best that the project has kept up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet

from extraction.messages import Message, say
from webapp.facts.history import fill_rates
from webapp.health.models import Health, Yield
from webapp.runs.models import Run, RunPage

FAILED = "failed"  # the topic of a run that gave next to nothing
RUINED = 0.2  # shares of the usual
SHORT = 0.8
MENDED = 0.9  # above SHORT, so that a figure near the line does not break and recover by turns
LEAST_FILL_DROP = 0.1  # a rare value comes and goes by chance
MANY_LOST = 0.2  # of the starting pages
RUNS_TO_RISE = 3
PAGES_NAMED = 3


class Trouble(NamedTuple):
    topic: str
    reason: Message
    is_alarming: bool = True


def yield_of(run: Run) -> Yield:
    return Yield(run.row_count, _starts(run).count(), fill_rates(run))


def unread(run: Run) -> QuerySet[RunPage]:
    """Paging often ends on an empty page, and that is no fault."""
    return run.pages.filter(Q(state__in=RunPage.FAILURES) | Q(state=RunPage.State.EMPTY, first_id=None))


def lost_pages(run: Run, health: Health) -> dict[str, int]:
    """The starting pages that once gave rows and now do not, each with the run in which it stopped."""
    before = run.project.runs.filter(pk__lt=run.pk, verdict__isnull=False).first()
    silent = _starts(run).exclude(state=RunPage.State.EXTRACTED)
    worked = RunPage.objects.filter(run_id=before.pk if before else 0, state=RunPage.State.EXTRACTED)
    stopped = set(silent.filter(key__in=worked.values("key")).values_list("key", flat=True))
    keys = silent.values_list("key", flat=True)
    return {key: health.lost.get(key, run.pk) for key in keys if key in stopped or key in health.lost}


def troubles_of(run: Run, gave: Yield, health: Health) -> list[Trouble]:
    usual_rows = _usual_rows(health.usual, gave.starts)
    pages = list(_page_troubles(run, gave, health))
    if not gave.rows or (gave.fill and not any(gave.fill.values())):
        # Someone who is still trying a spec out by hand sees the result anyway.
        is_alarming = bool(usual_rows or run.scheduled_for)
        return [Trouble(FAILED, say("The run gave no values."), is_alarming), *pages]
    fewer = say("Rows: %(count)s, where there are usually %(usual)s.", count=run.row_count, usual=round(usual_rows))
    if gave.rows < RUINED * usual_rows:
        return [Trouble(FAILED, fewer), *pages]
    rows = [Trouble("rows", fewer)] if gave.rows < _bar("rows", health) * usual_rows else []
    return [*rows, *_fill_troubles(run, gave, health), *pages]


def raised(usual: Yield, recent: Sequence[Yield]) -> Yield:
    """The usual rises to what the last few runs (the newest first) have all reached, and never sinks with them."""
    gave = recent[0]
    rows = max(_usual_rows(usual, gave.starts), min(it.rows for it in recent)) if usual.rows else gave.rows
    fill = {
        parameter: max(usual.fill.get(parameter, rate), min(it.fill.get(parameter, rate) for it in recent))
        for parameter, rate in gave.fill.items()
    }
    return Yield(rows, gave.starts, usual.fill | fill)


def _starts(run: Run) -> QuerySet[RunPage]:
    return run.pages.filter(depth=0, first_id=None)


def _usual_rows(usual: Yield, starts: int) -> float:
    """Fewer pages were asked for, so fewer rows are due."""
    return usual.rows * starts / usual.starts if starts < usual.starts else usual.rows


def _bar(topic: str, health: Health) -> float:
    return MENDED if topic in health.told else SHORT


def _fill_troubles(run: Run, gave: Yield, health: Health) -> Iterator[Trouble]:
    for parameter in run.project.parameters.filter(pk__in=gave.fill, accepted=True):
        topic, rate, usual = f"fill {parameter.pk}", gave.fill[parameter.pk], health.usual.fill.get(parameter.pk, 0)
        if rate < _bar(topic, health) * usual and usual - rate > LEAST_FILL_DROP:
            reason = say(
                "“%(name)s” is filled in %(rate)s of the rows, where it is usually %(usual)s.",
                name=parameter,
                rate=f"{rate:.0%}",
                usual=f"{usual:.0%}",
            )
            yield Trouble(topic, reason)


def _page_troubles(run: Run, gave: Yield, health: Health) -> Iterator[Trouble]:
    """One page's stumble alarms nobody, and neither does a page that has never worked."""
    lost, others = [], []
    for page in unread(run).only("run", "key", "url").iterator():
        if page.key in health.lost:
            lost.append(page)
        elif page.key not in health.excused:
            others.append(page)
    if lost:
        is_lasting = any(since != run.pk for since in health.lost.values())
        names = _named(run, lost)
        reason = say("Pages that have stopped giving rows: %(count)s (%(pages)s).", count=len(lost), pages=names)
        yield Trouble("pages", reason, is_lasting or len(lost) >= MANY_LOST * gave.starts)
    if others:
        reason = say("Pages that gave nothing: %(count)s (%(pages)s).", count=len(others), pages=_named(run, others))
        yield Trouble("unread", reason, is_alarming=False)
    if run.is_cut_short:
        yield Trouble("limit", say("The run reached its limit of pages."))


def _named(run: Run, pages: list[RunPage]) -> str:
    first = pages[:PAGES_NAMED]
    titles = dict(run.project.pages.filter(key__in=[page.key for page in first]).values_list("key", "title"))
    names = [(titles.get(page.key) or page.address)[:80] for page in first]
    return ", ".join(names + ["…"] * (len(pages) > PAGES_NAMED))
