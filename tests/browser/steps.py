"""What a user does on the screens, in Russian, for the tests of whole jobs."""

import re
import urllib.request

from dbfread import DBF
from playwright.sync_api import expect


def wait_for_workers(tab):
    # A finished task may start the next one, so the screen must stay still for a moment.
    spinner = tab.locator("#tasks .spinner")
    while True:
        expect(spinner).to_have_count(0)
        tab.wait_for_timeout(300)
        if not spinner.count():
            return


def paste(tab, text):
    """One address leads straight to the annotator."""
    tab.get_by_label("Запрос или адреса").fill(text)
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(re.compile("/pages/$" if " " in text else r"/marking/\d+/$"))
    wait_for_workers(tab)


def open_annotator(tab):
    tab.get_by_role("link", name="Разметка", exact=True).click()
    return settled(tab)


def settled(tab):
    """Gives the stored page, once the last click has been answered."""
    expect(tab.locator("#main")).to_have_attribute("aria-busy", "false")
    return tab.frame_locator("#frame")


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()
    settled(tab)


def name_it(tab, name):
    """In the menu that a click on the page has opened."""
    tab.get_by_label("Новый параметр").fill(name)
    tab.keyboard.press("Enter")
    settled(tab)


def slot(tab, name):
    return tab.locator(".slot").filter(has=tab.get_by_text(name, exact=True))


def freeze_samples(live, moment):
    clock = urllib.request.Request(
        f"http://127.0.0.1:{live.samples_port}/clock", moment.isoformat().encode(), method="PUT"
    )
    urllib.request.urlopen(clock).close()


def collect(tab):
    tab.get_by_role("button", name="Подтвердить и собрать").click()
    expect(tab).to_have_url(re.compile("/facts/"))
    expect(tab.locator("#fact-rows tr").first).to_be_visible()
    expect(tab.locator("#run-progress[hx-get]")).to_have_count(0)


def downloaded_dbf(tab):
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Скачать DBF").click()
    return DBF(download.value.path(), load=True)
