"""Imports point one way, and only one subpackage of the engine touches the network."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
NETWORK = {"aiohttp", "ddgs", "playwright", "socket", "urllib.request", "http.client"}


def imports(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in [node.module] if isinstance(node, ast.ImportFrom) else [it.name for it in node.names]:
                    yield path.relative_to(ROOT).as_posix(), name


def offenders(package, forbidden):
    return {path for path, name in imports(package) if {name, name.partition(".")[0]} & forbidden}


@pytest.mark.parametrize(
    ("package", "forbidden"), [("extraction", {"django", "webapp", "accounts"}), ("accounts", {"webapp"})]
)
def test_imports_point_one_way(package, forbidden):
    assert offenders(package, forbidden) == set()


def test_only_fetching_touches_the_network():
    assert {path.split("/")[1] for path in offenders("extraction", NETWORK)} == {"fetching"}
