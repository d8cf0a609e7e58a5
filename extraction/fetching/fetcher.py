"""Everything that Gid asks of the web goes through a Fetcher."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from multidict import CIMultiDict

from extraction.fetching.address import web_url
from extraction.fetching.assets import fetch_assets
from extraction.fetching.blocks import is_challenge, refusal
from extraction.fetching.client import MAX_BYTES, Client, Request
from extraction.fetching.errors import FetchError, challenge_shown, empty_page, status_error, too_large
from extraction.fetching.guard import Guard
from extraction.fetching.pace import MemoryPace, Pace
from extraction.fetching.plan import Plan, Stop
from extraction.fetching.proxy import GuardedProxy
from extraction.fetching.reading import read_page, with_encoding, with_encoding_stated
from extraction.fetching.response import Response, Validators
from extraction.fetching.settings import FetchSettings
from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.pages.structured import TREE_CLASS
from extraction.pages.tree import Element
from extraction.specs.format import Step

if TYPE_CHECKING:
    from extraction.fetching.browser.rendering import Renderer
    from extraction.fetching.browser.tab import Snapshot

__all__ = ["Fetcher", "Response", "Source"]

_DATA_BODY = f'<body class="{TREE_CLASS}">'


@dataclass(frozen=True, slots=True)
class Source:
    """A document as its server sent it, before any script has run."""

    response: Response
    page: Page
    is_html: bool  # data and plain text never go to the browser


class Fetcher:
    """Use it in `async with`. Every failure is a FetchError."""

    def __init__(self, settings: FetchSettings, pace: Pace | None = None) -> None:
        self.settings = settings
        self._pace = pace or MemoryPace()
        self._guard = Guard(settings)
        self._proxy = GuardedProxy(self._guard)
        self._renderer: Renderer | None = None

    async def __aenter__(self) -> Self:
        self._client = Client(self.settings, self._guard, self._pace)
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            if self._renderer:
                await self._renderer.close()
        finally:
            await self._proxy.close()
            await self._client.close()

    async def request(
        self,
        url: str,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        follow_redirects: bool = True,
        robots: bool = True,
    ) -> Response:
        """Any status is returned. `headers` are not sent on to another origin."""
        request = Request(web_url(url), method.upper(), headers or {}, body, robots=robots)
        return await (self._client.follow(request) if follow_redirects else self._client.send(request))

    async def page(self, url: str, browser: bool, steps: Sequence[Step] = (), assets: bool = False) -> Page:
        browser = browser or bool(steps)
        source = await self.source(url, browser=browser)
        if source is None or (browser and source.is_html):
            page = (await self.render(url, source, Plan(tuple(steps))))[0][-1]
        else:
            page = checked(source.page, redirected=source.response.redirected)
        if assets:
            await self.add_assets(page)
        return page

    async def add_assets(self, page: Page) -> None:
        page.assets = await fetch_assets(self._client, page)

    async def proxy_url(self) -> str:
        return await self._proxy.url()

    async def source(self, url: str, *, browser: bool, stored: tuple[Page, Validators] | None = None) -> Source | None:
        """None if the site turned a plain request away and the `browser` may ask for itself.

        A `stored` page comes back, with the status 304, if the site says that it has not changed.
        """
        response = await self.request(url, headers=stored[1].as_headers() if stored else None)
        if stored and response.status == 304:
            markup = stored[0].markup
            return Source(
                response, Page(markup, response.url, "http", self.settings.now()), is_html=_DATA_BODY not in markup
            )
        challenged = response.status in (403, 503) and is_challenge(response)
        if browser and (challenged or response.status == 403):
            return None
        if challenged:
            raise challenge_shown()
        response = with_encoding(response, self.settings.encodings)
        try:
            page, is_html = read_page(response)
            page.fetched_at = self.settings.now()
            return Source(response, page, is_html)
        except FetchError:
            raise
        except GidError as error:
            raise FetchError(error.message) from error

    async def render(self, url: str, source: Source | None, plan: Plan) -> tuple[list[Page], Stop | None]:
        """The page once its scripts have run: several if paging in the browser replaced its records."""
        if self._renderer is None:
            from extraction.fetching.browser.rendering import Renderer  # slow to import, and often not needed

            self._renderer = Renderer(self.settings, self._proxy, self._client)
        if source:
            _body_of(source.page)  # a page that is nested too deeply would keep the browser busy for minutes
        document = self._for_browser(source) if source else None
        opened = document.url if document else url
        snapshots, stop = await self._renderer.render(opened, document, plan)
        moved = bool(document and document.redirected)
        return [await self._page_of(snapshot, opened, redirected=moved) for snapshot in snapshots], stop

    def _for_browser(self, source: Source) -> Response:
        """With the cookies that the browser missed on the way here."""
        response = with_encoding_stated(source.response)
        headers = CIMultiDict(response.headers)
        own = {line.partition("=")[0].strip() for line in headers.getall("Set-Cookie", ())}
        for name, value in self._client.cookies_for(web_url(response.url)).items():
            if name not in own:
                headers.add("Set-Cookie", f"{name}={value}; Path=/")
        return replace(response, headers=headers)

    async def _page_of(self, snapshot: "Snapshot", opened: str, *, redirected: bool) -> Page:
        if not snapshot.url.startswith("http"):
            raise FetchError(say("The page moved on to an address that cannot be opened. Check the link."))
        if moved := web_url(snapshot.url) != web_url(opened):
            await self._client.robots.permit(web_url(snapshot.url))
        page = Page(snapshot.markup, snapshot.url, "browser", self.settings.now())
        if snapshot.status >= 400:
            raise refusal(page, redirected=False) or status_error(snapshot.status)
        if "html" not in snapshot.mime:
            return await self.page(snapshot.url, browser=False)
        if len(snapshot.markup) > MAX_BYTES:
            raise too_large(MAX_BYTES)
        return checked(page, redirected=redirected or moved)


def checked(page: Page, *, redirected: bool) -> Page:
    """The page, unless it is too deep, blank, a challenge or a sign-in form."""
    body = _body_of(page)
    if body is not None and not len(body) and not (body.text or "").strip():
        raise empty_page()
    if problem := refusal(page, redirected=redirected):
        raise problem
    return page


def _body_of(page: Page) -> Element | None:
    try:
        return page.root.find("body")
    except GidError as error:
        raise FetchError(error.message) from error
