"""A token made on the account page, the examples of docs/api.md, and the reference with no internet."""

import json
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


def test_the_references_example_for_a_new_project_works_as_it_stands(live, tab):
    token = new_token(tab)
    tab.goto("/api/")
    operation = tab.locator("details", has_text="Создать проект")
    operation.locator("summary").click()
    expect(operation).to_contain_text("Gid ещё ищет или открывает страницы")
    call = operation.locator("pre").inner_text()
    call = call.replace("https://example.org/1", f"http://shop.localhost:{live.samples_port}/product/1001/")
    done = subprocess.run(["bash", "-c", call], env=os.environ | {"TOKEN": token}, capture_output=True, check=True)
    assert json.loads(done.stdout)["busy"]
