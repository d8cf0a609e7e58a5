"""A token made on the account page, the examples of docs/api.md, and the reference with no internet."""

import os
import re
import subprocess
import sys
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

MANUAL = (Path(__file__).parents[2] / "docs/api.md").read_text()


def example(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def new_token(tab):
    tab.goto("/account/")
    tab.get_by_role("link", name="Новый токен").click()
    tab.get_by_label("Название").fill("Скрипт")
    tab.get_by_label("Разрешить изменения и запуски").check()
    tab.get_by_role("button", name="Создать токен").click()
    return tab.get_by_label("Токен API").input_value()


def test_the_manuals_examples_do_the_whole_job(live, tab, tmp_path):
    (tmp_path / "example.py").write_text(example("python"))
    env = {"GID": live.url, "TOKEN": new_token(tab), "SHOP": f"http://shop.localhost:{live.samples_port}"}
    env["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    script = f"set -euo pipefail\n{example('sh')}\npython3 example.py"
    done = subprocess.run(["bash", "-c", script], env=env, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    heading, *rows = openpyxl.load_workbook(tmp_path / "facts.xlsx").active.values
    prices = [row[heading.index("price")] for row in rows]
    assert len(prices) == 3
    assert f'"price":{max(prices)}' in done.stdout
    assert done.stdout.endswith(f"finished 3 {sum(prices)}\n")


def test_the_reference_calls_the_api_under_the_sites_policy(tab):
    token, violations = new_token(tab), []
    tab.on("console", lambda it: "Content Security Policy" in it.text and violations.append(it.text))
    tab.goto("/api/")
    tab.get_by_role("button", name="Authorize", exact=True).click()
    tab.locator(".auth-container input").fill(token)
    tab.get_by_role("button", name="Apply credentials").click()
    tab.locator(".close-modal").click()
    tab.get_by_text("List Workspaces").click()
    tab.get_by_role("button", name="Try it out").click()
    tab.get_by_role("button", name="Execute").click()
    expect(tab.locator(".live-responses-table")).to_contain_text("Личное")
    assert not violations
