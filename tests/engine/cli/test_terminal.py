"""The command as a process of its own: on a terminal, and interrupted."""

import contextlib
import os
import pty
import signal
import socket
import subprocess
from functools import partial
from pathlib import Path

import pytest

from tests.processes import GID

SPEC = '{"format": 1, "fields": [{"name": "text", "paths": [{"xpath": "//p"}]}]}'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "spec.json").write_text(SPEC)


def on_terminal(*words, page, encoding="utf-8"):
    ours, theirs = pty.openpty()
    env = {**os.environ, "COLUMNS": "200", "PYTHONIOENCODING": encoding}
    Path("page.html").write_text(page)
    shown = b""
    with subprocess.Popen([GID, *words, "page.html"], stdout=theirs, env=env):
        os.close(theirs)
        with os.fdopen(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):  # Linux ends with an error
            while piece := screen.read(4096):
                shown += piece
    return shown.decode(encoding)


def test_a_list_is_shown_a_record_a_row():
    cards = "".join(f"<li><a href=/{n}>Чайник номер {n}</a> <b>{n}90 ₽</b></li>" for n in range(1, 6))
    rows = [row for row in on_terminal("records", page=f"<ul>{cards}</ul>").splitlines() if "Чайник" in row]
    assert [f"{n}90" in row for n, row in enumerate(rows, 1)] == [True] * 5


def test_a_cut_cell_says_so_even_in_an_older_encoding():
    shown = on_terminal("extract", "spec.json", page="<p>Цена 5 ₽, " + "long " * 300, encoding="koi8-r")
    assert "Цена 5 ?" in shown
    assert "[cut:" in shown


@pytest.mark.parametrize("command", [["classes"], ["extract", "spec.json"]])
def test_ctrl_c_ends_a_waiting_command_with_no_traceback(command):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        # A shell starts a background job with Ctrl-C ignored, and its children inherit that.
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        process = subprocess.Popen([GID, *command, url], stderr=subprocess.PIPE, text=True, preexec_fn=heed)
        with process, silent.accept()[0]:
            process.send_signal(signal.SIGINT)
            assert (process.communicate()[1].strip(), process.returncode) == ("Aborted!", 1)


@pytest.mark.parametrize(
    ("line", "status", "told"),
    [
        ("extract spec.json page.html >&-", 1, "Error: Standard output is closed. Send it to a file or a pipe.\n"),
        ("extract spec.json page.html >/dev/full", 1, "Error: No space left on device.\n"),
        ("--help >/dev/full", 1, "Error: No space left on device.\n"),
        ("extract spec.json page.html -o rows.jsonl <&- >&- 2>&-", 0, ""),
        ("extract spec.json - <&- >&2", 1, "Nothing came through the pipe"),
        ("extract spec.json page.html page.html | head -c 1", 0, ""),
    ],
)
def test_a_closed_or_full_stream_gets_a_sentence_at_most(line, status, told):
    Path("page.html").write_text("<p>" + "long " * (30_000 if "head" in line else 1))
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    done = subprocess.run(f"{GID} {line}", shell=True, capture_output=True, text=True, env=env, check=False)
    assert (done.returncode, told in done.stderr, done.stderr.count("\n")) == (status, True, bool(told))


def test_a_spec_that_cannot_be_written_whole_leaves_the_old_one():
    Path("page.html").write_text("<p>text")
    line = f"ulimit -f 0; {GID} repair spec.json page.html -o spec.json"
    done = subprocess.run(line, shell=True, capture_output=True, text=True, check=False)
    assert ("Could not write" in done.stderr, Path("spec.json").read_text()) == (True, SPEC)
    assert sorted(os.listdir()) == ["page.html", "spec.json"]  # noqa: PTH208
