"""What is done in a tab before the values are read: a spec's steps, and asking a list for more."""

import asyncio
from contextlib import suppress

from playwright.async_api import Error, Locator
from playwright.async_api import TimeoutError as NotInTime

from extraction.fetching.browser.tab import Tab
from extraction.fetching.errors import FetchError
from extraction.messages import say
from extraction.specs.format import Paging, Step

TARGET_MS = 5000
LONGEST_WAIT = 20  # seconds

TO_THE_END = """last => {
  last?.scrollIntoView();
  for (let box = last; box; box = box.parentElement) box.scrollTop = box.scrollHeight;
  scrollTo({top: document.documentElement.scrollHeight, behavior: 'instant'});
}"""


async def perform(tab: Tab, step: Step, number: int) -> None:
    try:
        await _perform(tab, step)
    except (Error, ValueError) as error:
        if tab.crashed.is_set():
            raise
        message = say("Step %(number)s cannot be done on this page. Pick its target again.", number=number)
        raise FetchError(message) from error


async def ask_for_more(tab: Tab, paging: Paging, records: str) -> bool:
    """False when there is no button left to press."""
    if paging.by == "scroll":
        last = _located(tab, records).last
        await tab.page.evaluate(TO_THE_END, await last.element_handle() if await last.count() else None)
        return True
    button = _located(tab, paging.xpath).filter(visible=True).first
    if not paging.xpath or not await button.count() or not await button.is_enabled():
        return False
    with suppress(NotInTime):
        await _click(button)
    return True


async def scroll_back(tab: Tab) -> None:
    await tab.page.evaluate("scrollBy({top: -2 * innerHeight, behavior: 'instant'})")


async def _perform(tab: Tab, step: Step) -> None:
    target = _located(tab, step.xpath).filter(visible=True).first
    match step.action:
        case "click":
            await _click(target)
        case "type":
            await target.fill(step.value.removesuffix("\n"), timeout=TARGET_MS)
            if step.value.endswith("\n"):
                await tab.page.keyboard.press("Enter")
        case "choose":
            await target.select_option(step.value, timeout=TARGET_MS)  # by its value or by its label
        case "scroll" if step.xpath:
            await target.scroll_into_view_if_needed(timeout=TARGET_MS)
        case "scroll":
            await tab.page.evaluate(TO_THE_END)
        case "wait" if step.xpath:
            await target.wait_for(timeout=LONGEST_WAIT * 1000)
        case "wait":
            await asyncio.sleep(min(LONGEST_WAIT, float(step.value.replace(",", ".") or 1)))


async def _click(target: Locator) -> None:
    await target.wait_for(timeout=TARGET_MS)
    try:
        await target.click(timeout=1000, no_wait_after=True)
    except NotInTime:  # a banner lies over it
        await target.dispatch_event("click", timeout=TARGET_MS)


def _located(tab: Tab, xpath: str) -> Locator:
    return tab.page.locator(f"xpath={xpath}")
