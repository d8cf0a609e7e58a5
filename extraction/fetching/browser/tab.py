"""One tab: it is handed a document that is already fetched, lets it run, and gives the settled page."""

import asyncio
import json
from base64 import b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, Self
from urllib.parse import urlsplit

import msgspec
from playwright.async_api import BrowserContext, CDPSession, Error, Frame, Page, Request

from extraction.fetching.address import origin_of, same_site, web_url
from extraction.fetching.errors import FetchError
from extraction.fetching.plan import Plan
from extraction.fetching.response import Response
from extraction.pages.tree import HIDDEN

MAX_READINGS = 6  # a page that keeps moving on or loading scripts is taken as it then is
MAX_FRAMES = 20
SCRIPTS = ("settle.js", "failures.js", "veil.js", "snapshot.js")
SCRIPT_SECONDS = 5
# The body is handed over whole and unpacked, and nothing in a tab is ever saved as a file.
DROPPED_HEADERS = frozenset({"content-encoding", "content-length", "transfer-encoding", "content-disposition"})


class Snapshot(msgspec.Struct):
    markup: str
    url: str
    status: int
    mime: str
    whole: bool  # false if a script that never arrives has stopped the parser
    failed_request: str  # the address of data that the page asked its site for, and did not get
    restless: bool  # its scripts go on running
    records: list[str]  # the text of each record, when asked for


@cache
def page_script() -> str:
    parts = [files(__package__).joinpath(name).read_text("utf-8") for name in SCRIPTS]
    return f"(() => {{ const HIDDEN = '{HIDDEN}';\n{''.join(parts)} }})()"


class Tab:
    def __init__(self, page: Page, session: CDPSession, secrets: Mapping[str, Mapping[str, str]]) -> None:
        self.page = page
        self.crashed = asyncio.Event()
        self._session, self._secrets = session, secrets
        self._opened, self._stays = "", False
        self._document: Response | None = None
        self._loading: set[Request] = set()
        self._loaded = asyncio.Event()

    @classmethod
    async def open(cls, context: BrowserContext, secrets: Mapping[str, Mapping[str, str]]) -> Self:
        page = await context.new_page()
        tab = cls(page, await context.new_cdp_session(page), secrets)
        page.on("request", tab._on_request)
        page.on("requestfinished", tab._on_request_end)
        page.on("requestfailed", tab._on_request_end)
        page.on("popup", _close)
        page.on("crash", lambda _: tab.crashed.set())
        page.on("close", lambda _: tab.crashed.set())
        # Unlike `page.route`, this pauses only what it names, and leaves the cache on.
        patterns = [{"resourceType": "Document"}, *({"urlPattern": f"{origin}/*"} for origin in secrets)]
        tab._session.on("Fetch.requestPaused", tab._on_paused)
        await tab._session.send("Fetch.enable", {"patterns": patterns})
        return tab

    async def go(self, url: str, document: Response | None, *, stays: bool) -> None:
        """With no document, Chromium asks the site itself. A tab that `stays` asks for no document at all."""
        if "#" in url:
            await self.clear()  # or the last page might only scroll
        self._opened, self._document, self._stays = url, document, stays
        self._loading.clear()
        await self.page.goto(url, wait_until="commit", timeout=0)

    async def clear(self) -> None:
        await self.page.goto("about:blank", wait_until="commit", timeout=0)

    async def read(self, plan: Plan) -> Snapshot:
        options = {"xpaths": plan.fields, "acted": plan.acts, "records": plan.records}
        for _ in range(MAX_READINGS - 1):
            with suppress(Error):  # the page moved on to another while it was being read
                snapshot = await self._read(options)
                if not self._loading:
                    return snapshot
            await self._scripts_loaded()
            options["acted"] = True
        return await self._read(options)

    async def _read(self, options: Mapping[str, object]) -> Snapshot:
        call = {"expression": f"__gid.read({json.dumps(options)})", "awaitPromise": True, "returnByValue": True}
        answer = await self._session.send("Runtime.evaluate", call)
        if self.page.main_frame.child_frames and await self._fill_frames(self.page.main_frame):
            answer = await self._session.send("Runtime.evaluate", call)
        try:
            return msgspec.convert(answer["result"].get("value"), Snapshot)
        except msgspec.ValidationError as error:
            raise Error(answer["result"].get("description", "The page gave no snapshot")) from error

    async def _fill_frames(self, parent: Frame) -> bool:
        frames = [frame for frame in parent.child_frames if _same_site(frame.url, self.page.url)][:MAX_FRAMES]
        await asyncio.gather(*(self._fill_frame(parent, frame) for frame in frames))
        return bool(frames)

    async def _fill_frame(self, parent: Frame, frame: Frame) -> None:
        with suppress(Error):  # a frame may be taken away at any time
            await self._fill_frames(frame)
            markup = await frame.evaluate("__gid.read({xpaths: [], asFrame: true}).then(read => read.markup)")
            await parent.evaluate("pair => __gid.fill(...pair)", [await frame.frame_element(), markup])

    async def _scripts_loaded(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(SCRIPT_SECONDS):
                while self._loading:
                    self._loaded.clear()
                    await self._loaded.wait()
        self._loading.clear()

    def _on_request(self, request: Request) -> None:
        # A page cannot see its own `import()` under way, so scripts are watched from outside.
        if request.resource_type == "script":
            self._loading.add(request)

    def _on_request_end(self, request: Request) -> None:
        self._loading.discard(request)
        self._loaded.set()

    async def _on_paused(self, event: dict[str, Any]) -> None:
        method, terms = "Fetch.continueRequest", {}
        with suppress(FetchError):  # an address that we cannot read gets nothing of ours
            url = web_url(event["request"]["url"])
            if self._document and url == web_url(self._document.url).with_fragment(None):
                method, terms, self._document = "Fetch.fulfillRequest", _fulfilment(self._document), None
            elif self._stays and event["resourceType"] == "Document":
                method, terms = "Fetch.failRequest", {"errorReason": "Aborted"}  # this reason leaves the page in place
            elif (secrets := self._secrets.get(origin_of(url))) and _same_site(str(url), self._opened):
                # Chromium applies these to this one hop, and not to a redirect from it.
                terms = {"headers": _entries(_signed(event["request"]["headers"], secrets).items())}
        with suppress(Error):  # the tab has moved on
            await self._session.send(method, {"requestId": event["requestId"], **terms})


def _signed(headers: Mapping[str, str], secrets: Mapping[str, str]) -> dict[str, str]:
    cookie = "; ".join(filter(None, (secrets.get("Cookie"), headers.get("Cookie"))))
    return {**headers, **secrets, **({"Cookie": cookie} if cookie else {})}


def _fulfilment(document: Response) -> dict[str, object]:
    headers = [(name, value) for name, value in document.headers.items() if name.lower() not in DROPPED_HEADERS]
    return {"responseCode": 200, "responseHeaders": _entries(headers), "body": b64encode(document.body).decode()}


def _entries(headers: Iterable[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in headers if value.isprintable()]


def _same_site(url: str, page_url: str) -> bool:
    return url == "about:srcdoc" or same_site(urlsplit(url).hostname or "", urlsplit(page_url).hostname or "")


async def _close(page: Page) -> None:
    with suppress(Error):
        await page.close()
