"""The commands that need no site, each as a whole process."""

import json
from collections.abc import Callable, Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.features.inputs import Inputs
from benchmarks.features.tables import ROW_COUNTERS
from benchmarks.features.timing import Stopwatch, expect
from benchmarks.features.web import PROPERTIES, Publisher

HELP_SECONDS = 0.3
FIELDS = 2 + len(PROPERTIES)


class Outcome(NamedTuple):
    size: int
    printed: str
    folder: Path

    @property
    def lines(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.printed.splitlines()]


Check = Callable[[Outcome], bool]


def each_has(key: str) -> Check:
    return lambda got: sum(bool(line[key]) for line in got.lines) == got.size


def exported(ending: str) -> Check:
    return lambda got: ROW_COUNTERS[ending](got.folder / f"facts.{ending}") == got.size


def has_prices(got: Outcome) -> bool:
    return sum(bool(line["values"]["Цена"]) for line in got.lines) == got.size


def has_properties(got: Outcome) -> bool:
    return {name.lower() for name in PROPERTIES} <= {line["name"].lower() for line in got.lines}


def has_all_fields(got: Outcome) -> bool:
    return sum(bool(it["paths"]) for it in json.loads((got.folder / "new.json").read_bytes())["fields"]) == FIELDS


class Case(NamedTuple):
    name: str  # its first word is the command
    options: str
    usual: int
    unit: str
    inputs: Callable[[Inputs, int], list[str]]
    check: Check

    @property
    def command(self) -> str:
        return self.name.split()[0]


CASES = (
    Case("search", "чайник", 10, "hits", Inputs.limit, each_has("title")),
    Case("model", "", 15, "pages", Inputs.goods_of_many_shops, has_properties),
    Case("classes", "", 30, "pages", Inputs.goods_of_many_shops, each_has("class")),
    Case("learn", "-o new.json", 10, "pages", Inputs.marked_goods, has_all_fields),
    Case("repair", "-o new.json", 3, "pages", Inputs.redesigned_goods, has_all_fields),
    Case("extract from files", "product.json", 50, "pages", Inputs.goods, has_prices),
    Case("extract from addresses", "product.json", 50, "pages", Inputs.addresses, has_prices),
    *(
        Case(f"extract to {it}", f"table.json -o facts.{it}", 1000, "rows", Inputs.tables, exported(it))
        for it in ROW_COUNTERS
    ),
    Case("records", "", 10, "pages", Inputs.sections, each_has("records")),
    Case("records of one table", "", 500, "rows", Inputs.long_table, lambda it: len(it.lines[0]["records"]) == it.size),
    Case("clean", "", 10, "pages", Inputs.articles, each_has("text")),
    Case("summarize", "", 10, "pages", Inputs.articles, each_has("summary")),
    Case("summarize one text", "", 50, "paragraphs", Inputs.long_text, lambda it: bool(it.lines[0]["summary"])),
    Case("topics", "", 10, "pages", Inputs.articles, each_has("keywords")),
    Case("topics from examples", "", 10, "pages", Inputs.labelled_articles, each_has("keywords")),
    Case("rank", "", 10, "pages", Inputs.liked_articles, each_has("source")),
)
NAMES = ("help", *dict.fromkeys(case.command for case in CASES))


def time_commands(watch: Stopwatch, web: list[Publisher], names: Collection[str]) -> None:
    with TemporaryDirectory() as folder:
        inputs = Inputs(web, Path(folder))
        if "help" in names:
            with watch.timing("--help", "command", "", HELP_SECONDS):
                expect("The help names a command", "extract" in inputs.run(["--help"]), True)
        for case in CASES:
            if case.command in names:
                _time(watch, inputs, case)


def _time(watch: Stopwatch, inputs: Inputs, case: Case) -> None:
    count = watch.sized(case.usual)
    words = [case.command, *case.options.split(), *case.inputs(inputs, count)]
    with watch.timing(case.name, "command", f"{count:,} {case.unit}"):
        printed = inputs.run(words)
    expect(f"The answer of gid {' '.join(words)} is right", case.check(Outcome(count, printed, inputs.folder)), True)
