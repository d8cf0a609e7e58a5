"""Whether there is a Chromium to render with. As a script, it prints the program's path or exits with 1."""

import os
import shutil
import sys

from playwright.sync_api import sync_playwright

from extraction.fetching.browser.chromium import PROGRAMS


def find_chromium() -> str | None:
    if chosen := os.environ.get("GID_CHROMIUM"):
        return shutil.which(chosen)
    if on_path := next(filter(None, map(shutil.which, PROGRAMS)), None):
        return on_path
    with sync_playwright() as playwright:
        return shutil.which(playwright.chromium.executable_path)


if __name__ == "__main__":
    print(find_chromium() or sys.exit(1))
