"""The command as a process of its own: on a terminal, and interrupted."""

import contextlib
import os
import pty
import signal
import socket
import subprocess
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
        with subprocess.Popen([GID, *command, url], stderr=subprocess.PIPE, text=True) as process, silent.accept()[0]:
            process.send_signal(signal.SIGINT)
            assert (process.communicate()[1].strip(), process.returncode) == ("Aborted!", 1)
