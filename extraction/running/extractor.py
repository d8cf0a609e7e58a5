"""One spec applied to one address at a time, by the cheapest way that is known to give the browser's values."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Literal

from extraction.fetching.blocks import refusal
from extraction.fetching.errors import FetchError
from extraction.fetching.fetcher import Fetcher, Source, checked
from extraction.fetching.plan import Plan
from extraction.fetching.response import Validators
from extraction.messages import GidError, Message, say
from extraction.pages.page import Page
from extraction.running.reading import read_visit
from extraction.running.shapes import lacking, shape_of
from extraction.running.shortcut import MAX_CLAIMS, SMALL_RUN, Claim, Knowledge, is_due_for_check, is_proven
from extraction.running.trimming import Trimmer
from extraction.running.visit import Visit
from extraction.specs.format import Spec
from extraction.specs.syntax import with_tbody

BrowserMode = Literal["auto", "always", "never"]


class Extractor:
    """`planned` is the number of pages that the whole run is known to have."""

    def __init__(
        self,
        spec: Spec,
        fetcher: Fetcher,
        browser: BrowserMode = "auto",
        planned: int = 0,
        knowledge: Knowledge | None = None,
    ) -> None:
        self.spec, self.knowledge = spec, knowledge or Knowledge()
        self.item = Extractor(spec.item.spec, fetcher, browser, planned, self.knowledge) if spec.item else None
        # A list and its items share their knowledge, and tell their shapes apart by this.
        self._mark: str = f"+{self.item._mark}" if self.item else "="
        self._fetcher, self._browser, self._planned = fetcher, browser, planned
        self._plan, self._trimmer = _plan(spec), Trimmer(spec)
        self._proving: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @property
    def distrusted(self) -> set[str]:
        """Every visit whose `trusted_on` is among these must be made again."""
        return self.knowledge.distrusted

    async def visit(self, url: str, stored: tuple[Page, Validators] | None = None) -> Visit:
        """Never raises for a page's own fault. `stored` is the page and the validators of an earlier run's visit."""
        self.knowledge.visits += 1
        try:
            visit = await self._visit(url, stored if stored and stored[0].via == "http" else None)
        except FetchError as error:
            return Visit(url, error.state, error.message, retryable=error.retryable)
        except GidError as error:
            return Visit(url, "failed", error.message)
        if stored and visit.via == "http":
            visit.validators = visit.validators or stored[1]  # a 304 need not repeat them
        return visit

    async def final_check(self) -> None:
        """Call it when no page is left, and then look at `distrusted`: a site may change after the last spot check."""
        for shape, url in list(self.knowledge.unchecked.items()):
            if shape.startswith(self._mark) and shape not in self.distrusted:
                with suppress(GidError):  # a page that has gone since proves nothing
                    if source := await self._fetcher.source(url, browser=False):
                        plain, _ = self._candidate(url, source)
                        await self._compare(plain, source, shape, [], say("A spot check in the browser."))
        if self.item:
            await self.item.final_check()

    async def _visit(self, url: str, stored: tuple[Page, Validators] | None) -> Visit:
        if self._plan.acts and self._browser == "never":
            raise GidError(say("This spec clicks or scrolls, so it needs the browser. Turn the browser on."))
        source = await self._fetcher.source(url, browser=self._browser != "never", stored=stored)
        if source is None:
            return await self._rendered(url, None, say("The site answers only a browser."))
        if not source.is_html:
            return self._plain(url, source, say("Data needs no browser."))
        if self._browser == "never":
            return self._plain(url, source, say("The browser is turned off."))
        why = self._why_always_render()
        return await (self._rendered(url, source, why) if why else self._by_shortcut(url, source))

    def _why_always_render(self) -> Message | None:
        if self._plan.acts:
            return say("The spec clicks or scrolls.")
        if self._browser == "always":
            return say("The browser is always on.")
        if self._browser == "auto" and max(self._planned, self.knowledge.visits) < SMALL_RUN:
            return say("A run of under %(limit)s pages always uses the browser.", limit=SMALL_RUN)
        return None

    async def _by_shortcut(self, url: str, source: Source) -> Visit:
        plain, shape = self._candidate(url, source)
        if shape is None:
            return await self._rendered(url, source, say("The values are not in the page until its scripts run."))
        claims = self.knowledge.claims_of(shape, lacking(self.spec, plain))
        if shape not in self.distrusted and not is_proven(claims) and len(self.knowledge.claims) < MAX_CLAIMS:
            # The others wait for the verdict, which will most likely spare them the browser.
            async with self._proving[shape]:
                if shape not in self.distrusted and not is_proven(claims):
                    why = say("A new shape of page, or a missing field, is checked in the browser first.")
                    return await self._compare(plain, source, shape, claims, why)
        if shape in self.distrusted:
            return await self._rendered(url, source, say("Scripts change the values on pages of this shape."))
        if not is_proven(claims):  # there are too many claims to remember this one
            return await self._compare(plain, source, shape, claims, say("A spot check in the browser."))
        if is_due_for_check(claims):
            async with self._proving[shape]:  # one at a time: a new tab costs more than a page does
                return await self._compare(plain, source, shape, claims, say("A spot check in the browser."))
        plain.trusted_on, self.knowledge.unchecked[shape] = shape, url
        return plain

    async def _compare(self, plain: Visit, source: Source, shape: str, claims: list[Claim], why: Message) -> Visit:
        """Both read the very same response, so a value that changes with time is no disagreement."""
        rendered = await self._rendered(plain.url, source, why)
        agreed = (rendered.texts, rendered.next_url) == (plain.texts, plain.next_url)
        self.knowledge.note_check(shape, claims, agreed=agreed)
        return rendered

    def _candidate(self, url: str, source: Source) -> tuple[Visit, str | None]:
        """The page as read without a browser, and its shape. It has none if it is no page of values as it stands."""
        light = self._trimmer.trimmed(source.page)
        visit = read_visit(self.spec, url, [light])
        visit.page, visit.row_pages = source.page, [source.page] * len(visit.rows)
        visit.why = say("The browser has given the same values on pages of this shape.")
        visit.validators = source.response.validators
        # A sign-in form in the site's own frame may have a heading where the spec looks for one.
        if not visit.rows or (lacking(self.spec, visit) and refusal(light, redirected=source.response.redirected)):
            return visit, None
        return visit, self._mark + shape_of(visit, light)

    def _plain(self, url: str, source: Source, why: Message) -> Visit:
        visit = read_visit(self.spec, url, [checked(source.page, redirected=source.response.redirected)])
        visit.why, visit.validators = why, source.response.validators
        return visit

    async def _rendered(self, url: str, source: Source | None, why: Message) -> Visit:
        if source and source.response.status == 304:
            source = await self._fetcher.source(url, browser=True)
        pages, stop = await self._fetcher.render(url, source, self._plan)
        visit = read_visit(self.spec, url, pages)
        visit.why, visit.stop = why, stop
        return visit


def _plan(spec: Spec) -> Plan:
    fields = [path.xpath for field in spec.fields if not field.in_row for path in field.paths]
    records = "//body"
    if spec.rows:
        records = spec.rows.xpath if spec.rows.layout == "records" else f"({spec.rows.xpath})//tr"
        fields.append(records)
    in_browser = spec.paging if spec.paging and spec.paging.by != "link" else None
    return Plan(spec.steps, tuple(map(with_tbody, fields)), in_browser, with_tbody(records) if in_browser else "")
