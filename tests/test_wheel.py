"""Gid as it is shipped: built into an sdist, from there into a wheel, and run away from the checkout."""

import re
import subprocess
import sys
from urllib.request import Request, urlopen
from zipfile import ZipFile

import pytest
from hatchling.build import build_editable, build_sdist

from tests.processes import ROOT, installation


@pytest.fixture(autouse=True)
def in_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


def get(url, host=None):
    with urlopen(Request(url, headers={"Accept-Language": "ru", **({"Host": host} if host else {})})) as response:
        return response.read().decode()


def test_the_installed_package_serves_its_pages_styles_translations_and_samples(tmp_path):
    sdist, target = tmp_path / build_sdist(str(tmp_path)), tmp_path / "installed"
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--no-compile"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, "--target", target, sdist], check=True)

    with installation(PYTHONPATH=str(target)) as site:
        assert site.python("import webapp; print(json.dumps(webapp.__file__))").startswith(str(target))
        page = get(f"{site.url}/account/register/")
        assert "Пароль" in page
        files = re.findall(r'"(/static/[^"#]+)', page)
        assert "/static/css/base.css" in files
        assert all(get(site.url + path) for path in files)
        assert "Москва" in get(f"http://127.0.0.1:{site.samples_port}/", f"weather.localhost:{site.samples_port}")


def test_an_editable_install_copies_nothing_that_could_go_stale(tmp_path):
    with ZipFile(tmp_path / build_editable(str(tmp_path))) as wheel:
        assert [name for name in wheel.namelist() if not name.endswith(".pth") and ".dist-info/" not in name] == []
