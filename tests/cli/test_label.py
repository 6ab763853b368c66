import io
import os
import socket

import polars as pl
import pytest

from auctive import Project
from auctive.cli import main
from auctive.cli.label_loop import read_key


@pytest.fixture
def path(tmp_path):
    data = pl.DataFrame(
        {
            "size": [i * 7 % 31 for i in range(40)],
            "said": [f"[red]\x1b[2J{i % 3}" for i in range(40)],
        }
    ).with_columns(code=pl.format("k{}x", pl.int_range(40)))
    path = tmp_path / "p.auctive"
    Project.create(path, data, model="naive-bayes", strategy="closest").close()
    return path


def test_the_terminal_loop(path, monkeypatch, capsys):
    setup = ["one", "", "big, small", "code", ""]
    keys = ["y", "m", "odd", "n", "s", "u", "/", "k33x", "33", "y", "h", "33", "n", "p", "", "q"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(setup + keys)))
    main(["label", str(path), "--terminal", "--name", "me"])
    said = capsys.readouterr().out
    assert "at least two classes" in said and "Labelled: 3 of 40" in said
    assert "[red]" in said and "\x1b[2J" not in said
    with Project(path) as project:
        log = project.history(who="me", standing=True)
        assert [(e.label, e.note) for e in log[:2]] == [("big", None), ("small", "odd")]
        assert [(e.row, e.label) for e in log[2:]] == [(33, "big"), (33, "small")]
        assert project.columns["code"] == "ignored"
        assert project.progress()["reserved"] == 0


def test_one_key_is_read_without_enter_and_delete_is_not_a_digit(monkeypatch):
    termios, tty = pytest.importorskip("termios"), pytest.importorskip("tty")
    keyboard, terminal = os.openpty()
    with os.fdopen(terminal) as stdin, os.fdopen(keyboard, "wb", buffering=0) as typed:
        monkeypatch.setattr("sys.stdin", stdin)
        before, cbreak, presses = termios.tcgetattr(stdin), tty.setcbreak, [b"\x1b[3~", b"Y"]
        monkeypatch.setattr(tty, "setcbreak", lambda *a: (cbreak(*a), typed.write(presses.pop(0))))
        assert [read_key(), read_key()] == ["\x1b", "y"]
        assert termios.tcgetattr(stdin) == before


def test_what_cannot_be_served_is_explained(path, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def refusal(*arguments):
        with pytest.raises(SystemExit) as end:
            main(["label", "--no-browser", *map(str, arguments)])
        return str(end.value)

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen on" in refusal(path, "--port", taken.getsockname()[1])
    assert "Cannot listen on" in refusal(path, "--port", 70_000)
    assert "--host is blank" in refusal(path, "--host", "")
    assert "gone.csv" in refusal(path.with_name("gone.csv"))
    monkeypatch.setenv("AUCTIVE_TOKEN", "short")
    assert "16 or more" in refusal(path)
