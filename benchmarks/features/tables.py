"""The specs that the benchmark brings along, and how many rows a file of each format holds."""

import csv
import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from dbfread import DBF
from lxml import etree
from openpyxl import load_workbook

from benchmarks.features.web import COLUMNS, PROPERTIES

KINDS = ("text", "decimal", "integer", "integer", "date", "text")
TABLE_SPEC = {
    "format": 1,
    "rows": {"xpath": "//main//tr[td]"},
    "fields": [
        {"name": name, "in_row": True, "paths": [{"xpath": f"td[{place}]"}], "type": {"kind": kind}}
        for place, (name, kind) in enumerate(zip(COLUMNS, KINDS, strict=True), 1)
    ],
}
PRODUCT_SPEC = {
    "format": 1,
    "fields": [
        {"name": "Название", "paths": [{"xpath": "//h1"}]},
        {"name": "Цена", "paths": [{"xpath": "//div[@class='buy']/b"}], "type": {"kind": "money"}},
        *({"name": name, "paths": [{"xpath": f"//tr[th='{name}']/td"}]} for name in PROPERTIES),
    ],
}


def _in_database(path: Path) -> int:
    with closing(sqlite3.connect(path)) as database:
        return int(database.execute("SELECT count(*) FROM facts").fetchone()[0])


def _in_workbook(path: Path) -> int:
    with closing(load_workbook(path, read_only=True)) as workbook:
        return int(workbook.active.max_row) - 1


ROW_COUNTERS: dict[str, Callable[[Path], int]] = {
    "jsonl": lambda path: len(path.read_bytes().splitlines()),
    "json": lambda path: len(json.loads(path.read_bytes())),
    "csv": lambda path: len(list(csv.DictReader(path.read_text("utf-8").splitlines()))),
    "xml": lambda path: len(etree.parse(path).findall("fact")),
    "dbf": lambda path: len(DBF(path)),
    "xlsx": _in_workbook,
    "sqlite": _in_database,
}
