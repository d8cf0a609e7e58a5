"""Chromium's life: started when first needed, replaced when it dies or has done its share of pages."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from extraction.fetching.browser.tab import Tab, page_script
from extraction.fetching.errors import FetchError
from extraction.fetching.proxy import GuardedProxy
from extraction.fetching.settings import FetchSettings
from extraction.messages import say

PROGRAMS = ("chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome")
MAX_TABS = 8
PAGES_A_LIFE = 500
OPENING_SECONDS, CLOSING_SECONDS = 60, 10
# This list replaces Playwright's own. Without RenderDocument a tab keeps its frame from page to page.
FEATURES_OFF = (
    "RenderDocument", "BackForwardCache", "PaintHolding", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable",
    "AvoidUnnecessaryBeforeUnloadCheckSync", "ThirdPartyStoragePartitioning", "MediaRouter", "Translate",
    "OptimizationHints", "NetworkTimeServiceQuerying", "AutofillServerCommunication",
)  # fmt: skip
ARGUMENTS = (
    f"--disable-features={','.join(FEATURES_OFF)}",
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--disable-gpu",
    "--disable-background-networking",
    # Nothing may go round the proxy: no look-up of a name, no QUIC, no WebRTC over UDP.
    # Only pages are given the proxy, so Chromium's own calls to its maker lead nowhere.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)


@dataclass(eq=False)
class _Life:
    browser: Browser
    context: BrowserContext
    idle: list[Tab] = field(default_factory=list)
    busy: int = 0
    pages: int = 0


class Chromium:
    def __init__(self, settings: FetchSettings, proxy: GuardedProxy) -> None:
        self._settings, self._proxy = settings, proxy
        self._secrets = settings.secret_headers()
        self._playwright: Playwright | None = None
        self._life: _Life | None = None
        self._starting = asyncio.Lock()
        self._tabs = asyncio.Semaphore(MAX_TABS)

    @asynccontextmanager
    async def tab(self, *, fresh: bool) -> AsyncIterator[Tab]:
        """A `fresh` tab remembers nothing of other pages, so a page's steps meet the same dialogs every time."""
        async with self._tabs:
            life = await self._living()
            life.pages += 1
            life.busy += 1
            spent: Tab | BrowserContext | None = None
            try:
                async with asyncio.timeout(OPENING_SECONDS):
                    context = spent = await self._context(life.browser) if fresh else None
                    reused = life.idle.pop() if life.idle and not fresh else None
                    tab = reused or await Tab.open(context or life.context, self._secrets)
                spent = context or tab
                yield tab
                if not fresh:
                    life.idle.append(tab)  # only after a page that went well
                    spent = None
            finally:
                life.busy -= 1
                await _close(life.browser if life is not self._life and not life.busy else spent)

    async def close(self) -> None:
        await _close(self._life.browser if self._life else None)
        if self._playwright:
            await self._playwright.stop()

    async def _living(self) -> _Life:
        async with self._starting:
            if self._life and (self._life.pages >= PAGES_A_LIFE or not self._life.browser.is_connected()):
                old, self._life = self._life, None
                await _close(None if old.busy else old.browser)
            if self._life is None:
                try:
                    browser = await self._launch()
                except FetchError:  # it may have been killed as it started
                    browser = await self._launch()
                self._life = _Life(browser, await self._context(browser))
            return self._life

    async def _launch(self) -> Browser:
        self._playwright = self._playwright or await async_playwright().start()
        try:
            return await self._playwright.chromium.launch(
                executable_path=self._settings.chromium or next(filter(None, map(shutil.which, PROGRAMS)), None),
                args=ARGUMENTS,
                chromium_sandbox=os.geteuid() != 0,
                handle_sigint=False,
            )
        except Error as error:
            if "No usable sandbox" in error.message or "sandboxing failed" in error.message:
                message = say("Chromium's sandbox cannot start. Install chromium-sandbox, or allow user namespaces.")
                raise FetchError(message) from error
            reason = error.message.splitlines()[0].removeprefix("BrowserType.launch: ")
            message = say("Chromium did not start (%(reason)s). Install it, or set GID_CHROMIUM.", reason=reason)
            raise FetchError(message) from error

    async def _context(self, browser: Browser) -> BrowserContext:
        context = await browser.new_context(
            proxy={"server": await self._proxy.url(), "bypass": "<-loopback>"},
            user_agent=self._settings.user_agent,
            locale="ru-RU",
            timezone_id=self._settings.time_zone or None,
            viewport={"width": 1280, "height": 800},
            service_workers="block",
            accept_downloads=False,
        )
        await context.add_init_script(page_script())
        return context


async def _close(thing: Browser | BrowserContext | Tab | None) -> None:
    if thing is not None:
        with suppress(Error, TimeoutError):  # it may have died already
            async with asyncio.timeout(CLOSING_SECONDS):
                await (thing.page if isinstance(thing, Tab) else thing).close()
