"""Chromium as a user, in front of a real `gid up --demo`."""

import itertools
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.processes import installation
from webapp.launch.browser import find_chromium

PATIENCE_MS = 60_000  # two cores may be shared with other tests
_accounts = itertools.count(1)
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def live():
    with installation() as site:
        yield site
        assert "Traceback" not in site.log.read_text(), site.log.read_text()


@pytest.fixture(scope="module")
def browser():
    program = find_chromium()
    with sync_playwright() as playwright:
        arguments = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=program, args=arguments)


@pytest.fixture
def visitor(live, browser):
    """Gives new tabs that share nothing. Each must end with no script error and no request to another host."""
    faults, contexts = [], []

    def new(locale="ru-RU"):
        size = {"width": 1280, "height": 800}
        contexts.append(
            browser.new_context(base_url=live.url, locale=locale, timezone_id="Europe/Moscow", viewport=size)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("request", lambda it: urlsplit(it.url).port == live.port or faults.append(it.url))
        return page

    yield new
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def register():
    def as_new_user(page):
        page.locator("input[name=email]").fill(f"user{next(_accounts)}@example.org")
        page.locator("input[name=password]").fill("a long password")
        page.keyboard.press("Enter")
        expect(page).not_to_have_url(re.compile("register"))
        return page

    return as_new_user


@pytest.fixture
def tab(visitor, register):
    """A new user on the dashboard, in Russian."""
    page = visitor()
    page.goto("/account/register/")
    return register(page)
