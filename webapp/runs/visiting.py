"""How each leased page is to be got. The database is read here, beforehand, since the event loop may not."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from functools import partial

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.response import Validators
from extraction.messages import say
from extraction.pages.page import Page
from extraction.running.extractor import Extractor
from webapp.runs.models import Run, RunPage, RunPart
from webapp.runs.outcomes import Outcome, outcome_of
from webapp.runs.stored import read_stored, stored_states

MOST_CRASHES = 5

Errand = Callable[[], Awaitable[Outcome]]


class Visitor:
    def __init__(self, run: Run, parts: Mapping[int, RunPart], fetcher: Fetcher) -> None:
        self._run = run
        self._extractors = {
            part.pk: Extractor(part.spec_version.spec, fetcher, planned=run.page_count, knowledge=part.knowledge)
            for part in parts.values()
        }

    def errands(self, pages: Sequence[RunPage]) -> Iterator[tuple[RunPage, Errand]]:
        earlier = self._earlier(pages)
        for page in pages:
            extractor, before = self._extractor(page), earlier.get(page.key)
            if page.crashes >= MOST_CRASHES:
                yield page, partial(_give_up, page)
            elif not page.url or self._run.on_stored_pages:
                yield page, partial(_read, page, extractor, stored_states(before if page.url else page))
            else:
                yield page, partial(_fetch, page, extractor, _condition(before))

    async def final_check(self) -> None:
        for extractor in self._extractors.values():
            await extractor.final_check()

    def _extractor(self, page: RunPage) -> Extractor:
        extractor = self._extractors[page.part_id]
        for _ in range(page.depth):
            extractor = extractor.item or extractor
        return extractor

    def _earlier(self, pages: Sequence[RunPage]) -> dict[str, RunPage]:
        """The same pages in the previous run, by key."""
        if not pages or self._run.previous_id is None:
            return {}
        found = RunPage.objects.filter(run_id=self._run.previous_id, key__in=[page.key for page in pages]).order_by()
        if not self._run.on_stored_pages:
            found = found.filter(validators__isnull=False)
        return {page.key: page for page in found if page.snapshot_id}


def _condition(before: RunPage | None) -> tuple[Page, Validators] | None:
    if before and before.validators and (page := next(iter(stored_states(before)), None)):
        return page, before.validators
    return None


async def _fetch(page: RunPage, extractor: Extractor, stored: tuple[Page, Validators] | None) -> Outcome:
    return outcome_of(page, extractor.spec, await extractor.visit(page.url, stored))


async def _read(page: RunPage, extractor: Extractor, states: dict[Page, int]) -> Outcome:
    return read_stored(page, extractor.spec, states)


async def _give_up(page: RunPage) -> Outcome:
    reason = say("The worker stopped several times while it held this page. Check the server's memory, then retry.")
    return Outcome(page, RunPage.State.FAILED, reason)
