"""What every command does with its sources and its output."""

import json
import os
import threading
from email.message import EmailMessage
from pathlib import Path

import pytest

from extraction.imports import listed_urls
from extraction.messages import GidError

PAGE = "<h1>Чайник «Заря»</h1><a href='/next'>Дальше</a>"
FIELDS = [
    {"name": "name", "paths": [{"xpath": "//h1 | //dl[@class='name']/dd | //p"}]},
    {"name": "link", "paths": [{"xpath": "//a/@href"}], "type": {"kind": "url"}},
]


def line(**keys):
    return json.dumps(keys, ensure_ascii=False) + "\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("spec.json").write_text(json.dumps({"format": 1, "fields": FIELDS}))
    Path("page.html").write_text(PAGE)


@pytest.fixture
def extract(gid):
    return lambda *words, **options: gid("extract", "spec.json", *words, **options)


def names(result):
    return [it["values"]["name"] for it in result.lines if "values" in it]


def errors(result):
    return [it["error"] for it in result.lines if "error" in it]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_documents_read_alike_however_an_editor_saved_them(extract, encoding, ending):
    texts = ["Чайник быстро кипятит воду и долго держит тепло.", "Высоту башни видно издалека."]
    Path("a.jsonl").write_text("".join(line(source="a", text=it) for it in texts), encoding, newline=ending)
    assert names(extract("a.jsonl")) == texts


@pytest.mark.parametrize(
    "bad", ["[1]", '{"source": "a\\u0000"}', '{"source": "a", "b": ' + "[" * 100_000, '{"text": "a"}'], ids=len
)
def test_a_bad_line_fails_alone(extract, bad):
    result = extract("-", stdin=f"{line(source='page.html')}{bad}\n{line(source='page.html')}")
    assert (result.exit_code, len(errors(result)), len(names(result))) == (1, 1, 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "empty"), ('[\n{"source": "a"}\n]', "a line of its own"), ('{\n"source": "a"\n}', "a line of its own")],
)
def test_a_file_that_is_not_json_lines_gets_one_message(extract, content, cause):
    Path("a.jsonl").write_text(content)
    [error] = errors(extract("a.jsonl"))
    assert cause in error


def test_an_error_or_silence_passes_down_a_pipe(extract):
    result = extract("-", stdin=line(source="page.html", error="It is blocked."))
    assert (result.exit_code, result.lines) == (1, [{"source": "page.html", "error": "It is blocked."}])
    assert extract("-", stdin="").exit_code == 1


@pytest.mark.parametrize("content", ['{"name": "Заря"}', "<good><name>Заря</name></good>", "<h1>Заря</h1>", "Заря"])
def test_standard_input_is_read_as_a_file_would_be(extract, content):
    assert names(extract("-", stdin=content)) == ["Заря"]


def test_a_named_pipe_may_carry_documents(extract):
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_text, args=[line(source="page.html")], daemon=True).start()
    assert [it["source"] for it in extract("pipe").lines] == ["page.html"]


def test_a_folder_gives_its_pages_but_not_what_was_saved_beside_them(extract):
    for name in ("a.html", "a_files/advert.html", "._a.html", ".git/notes.txt", "b.html/index.html"):
        Path("saved", name).parent.mkdir(parents=True, exist_ok=True)
        Path("saved", name).write_text(PAGE)
    assert [it["source"] for it in extract("saved").lines] == ["saved/a.html", "saved/b.html/index.html"]


def test_a_page_saved_as_a_single_file_keeps_its_text_and_address(extract):
    archive = EmailMessage()
    archive.add_related(PAGE, "html", cte="quoted-printable", headers=["Content-Location: https://shop.test/1"])
    Path("page.mhtml").write_bytes(bytes(archive))
    assert extract("page.mhtml").lines[0]["values"] == {"name": "Чайник «Заря»", "link": "https://shop.test/next"}


@pytest.mark.parametrize(("name", "content"), [("a.txt", "# shops\n{0}\n"), ("a.csv", "shop;link\nfirst;{0}\n")])
def test_a_list_of_addresses_is_fetched(extract, samples, name, content):
    url = f"http://shop.localhost:{samples}/product/10001/"
    Path(name).write_text(content.format(url))
    result = extract(name, "--browser", "never", "--delay", "0")
    assert (result.exit_code, [it["source"] for it in result.lines]) == (0, [url])


@pytest.mark.parametrize("listed", [False, True])
def test_a_range_gives_each_of_its_addresses(extract, samples, listed):
    url = f"http://shop.localhost:{samples}/product/%s/"
    Path("a.txt").write_text(url % "{1001..1002}")
    result = extract("a.txt" if listed else url % "{1001..1002}", "--browser", "never", "--delay", "0")
    assert (result.exit_code, [it["source"] for it in result.lines]) == (0, [url % 1001, url % 1002])


def test_the_ranges_of_a_list_have_one_limit():
    with pytest.raises(GidError, match="more than 100000"):
        listed_urls(b"http://a.test/{1..60000}\nhttp://b.test/{1..60000}", "a.txt")


@pytest.mark.parametrize(
    "note", ["saved from url=(0019)https://shop.test/1", "\n Page saved with SingleFile \n url: https://shop.test/1 \n"]
)
def test_a_saved_page_has_the_address_that_the_browser_noted(extract, note):
    Path("page.html").write_text(markup := f"<!DOCTYPE html>\n<!-- {note} -->\n{PAGE}")
    for result in (extract("page.html"), extract("-", stdin=markup)):
        assert result.lines[0]["values"]["link"] == "https://shop.test/next"
    given = extract("-", stdin=line(source="page.html", url="https://other.test/"))
    assert given.lines[0]["values"]["link"] == "https://other.test/next"


def test_a_text_that_cites_an_address_stays_a_text(extract):
    text = "The tower is 540 metres high and is seen from afar, as http://a.test/3 tells in some detail."
    Path("a.txt").write_text(text)
    assert names(extract("a.txt")) == [text]


def test_an_odd_name_gets_a_message_with_the_fix(extract):
    assert "https://" in errors(extract("example.org/page"))[0]
    assert "Rename" in errors(extract(os.fsdecode("имя.html".encode("cp1251"))))[0]


def test_a_lone_value_needs_no_list_around_it(gid, extract):
    gid("learn", "-", "-o", "spec.json", stdin=line(source="page.html", fields={"name": "Чайник «Заря»"}))
    assert extract("page.html").lines[0]["values"] == {"name": "Чайник «Заря»"}


@pytest.mark.parametrize("command", [["learn"], ["repair", "spec.json"], ["extract", "spec.json"]])
@pytest.mark.parametrize("output", ["-", "nowhere/out.json", "page.json"])
def test_a_wrong_output_is_a_wrong_call(gid, command, output):
    assert gid(*command, "page.json", "-o", output).exit_code == 2


def test_a_run_that_failed_whole_leaves_the_earlier_export(extract):
    extract("page.html", "-o", "goods.csv")
    assert extract("gone.html", "-o", "goods.csv").exit_code == 1
    assert "Заря" in Path("goods.csv").read_text()
