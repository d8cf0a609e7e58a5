import json
import subprocess
import threading
import time
from datetime import date

import pytest
from dbfread import DBF

from extraction.cli.answers import Answers
from extraction.cli.loading import load_pages
from extraction.cli.options import FetchOptions
from extraction.running import extractor, shortcut
from extraction.specs.files import dump_spec
from extraction.specs.format import Field, Paging, Path, Spec
from extraction.values.types import Kind, ValueType
from tests.processes import GID

FIELDS = (
    Field("цена", (Path("//b"),), type=ValueType(Kind.DECIMAL, decimal_mark=",")),
    Field("день", (Path("//i"),), type=ValueType(Kind.DATE)),
)
PLAIN = ("--browser", "never", "--delay", "0")


@pytest.fixture
def spec(tmp_path):
    (tmp_path / "spec.json").write_bytes(dump_spec(Spec(1, FIELDS)))
    return tmp_path / "spec.json"


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "page.html").write_text("<b>1 234,50</b><i>05.03.2026</i>")
    return tmp_path / "page.html"


def late(exchange):
    time.sleep(0.2)
    exchange.reply("<b>1</b>")


def test_a_saved_page_gives_its_text_and_typed_values(gid, spec, saved):
    assert gid("extract", spec, saved).lines == [
        {
            "source": str(saved),
            "text": {"цена": ["1 234,50"], "день": ["05.03.2026"]},
            "values": {"цена": 1234.5, "день": "2026-03-05"},
        }
    ]


def test_sources_keep_their_order_and_a_failure_stops_no_other(gid, spec, saved, site):
    sources = [site.serve("/late", late), str(saved), site.url + "/lost", site.serve("/2", "<b>2</b>")]
    result = gid("extract", spec, *sources, *PLAIN)
    assert [line["source"] for line in result.lines] == sources
    assert (result.exit_code, "does not exist" in result.lines[2]["error"]) == (1, True)
    assert result.lines[3]["fetched"] == {sources[3]: "http"}


def test_other_commands_get_their_pages_in_order_too(site, saved, capsys):
    sources = [site.serve("/late", late), site.url + "/lost", str(saved), site.serve("/2", "<b>2</b>")]
    loaded = list(load_pages(sources, FetchOptions(delay=0, browser="never"), Answers()))
    assert [page.root.findtext(".//b") for _, page in loaded] == ["1", "1 234,50", "2"]
    assert json.loads(capsys.readouterr().out)["source"] == sources[1]


def test_a_jsonl_file_gets_exactly_the_printed_lines(gid, spec, saved, tmp_path):
    printed = gid("extract", spec, saved, "lost.html").stdout
    assert gid("extract", spec, saved, "lost.html", "-o", tmp_path / "out.jsonl").exit_code == 1
    assert (tmp_path / "out.jsonl").read_text() == printed


def test_a_dbf_file_gets_typed_values(gid, spec, saved, tmp_path):
    result = gid("extract", spec, saved, "lost.html", "-o", tmp_path / "out.dbf")
    assert [list(row.values())[:2] for row in DBF(tmp_path / "out.dbf")] == [[1234.5, date(2026, 3, 5)]]
    assert (result.exit_code, "lost.html" in result.stderr) == (1, True)


@pytest.mark.parametrize("name", ["out.docx", "no/folder.csv", "spec.json"])
def test_a_wrong_output_is_refused_before_anything_is_fetched(gid, spec, site, tmp_path, name):
    assert gid("extract", spec, site.url, "-o", tmp_path / name).exit_code == 2
    assert not site.requests


def test_lines_come_out_while_the_run_goes(spec, site):
    read = threading.Event()
    held = site.serve("/held", lambda exchange: exchange.reply("<b>2</b>" if read.wait(25) else "<b>0</b>"))
    with subprocess.Popen([GID, "extract", spec, site.serve("/", "<b>1</b>"), held, *PLAIN], stdout=-1) as command:
        first = command.stdout.readline()
        read.set()
        assert [json.loads(line)["values"]["цена"] for line in (first, *command.stdout)] == [1, 2]


@pytest.mark.parametrize("as_one_list", [False, True])
def test_rows_taken_on_trust_are_redone_and_never_printed_wrong(gid, spec, site, monkeypatch, as_one_list):
    """The site starts to change its prices by script on its fifth page, with nothing to show for it."""
    monkeypatch.setattr(extractor, "SMALL_RUN", 0)
    monkeypatch.setattr(shortcut.random, "random", lambda: 1)
    script = "<script>if (%d > 3) document.querySelector('b').append('0')</script>"
    urls = [site.serve(f"/{n}", f"<b>{n}</b><a href=/{(n + 1) % 6}>далее</a>" + script % n) for n in range(6)]
    if as_one_list:
        spec.write_bytes(dump_spec(Spec(1, FIELDS, paging=Paging("link", "//a"))))
    result = gid("extract", spec, *(urls[:1] if as_one_list else urls), "--delay", "0", "--concurrency", "1")
    assert [line["values"]["цена"] for line in result.lines] == [0, 1, 2, 3, 40, 50]
    assert "Scripts change the values" in result.stderr
