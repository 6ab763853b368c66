import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from auctive.cli import main
from auctive.cli.chart import chart

MODEL = "sklearn.naive_bayes:GaussianNB"
STRATEGY = """
import os
import signal

class First:
    def pick(self, query, n):
        with open("picks.log", "a") as log:
            log.write("x")
        if str(os.path.getsize("picks.log")) == os.environ.get("KILL_AT_PICK"):
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return query.available[:n]

class Broken:
    def pick(self, query, n):
        raise RuntimeError("[bold]no luck")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    sick = rng.random(90) < 0.4
    columns = {"outcome": np.where(sick, "ill", "well"), "dose": rng.normal(sick), "leak": sick}
    pl.DataFrame(columns | {"age": rng.normal(size=90)}).write_csv(tmp_path / "trial.csv")
    (tmp_path / "my_strategies.py").write_text(STRATEGY)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield tmp_path
    sys.modules.pop("my_strategies", None)


def test_simulate_shows_and_writes_three_curves(folder, capsys):
    options = f"--model {MODEL} --strategy closest --budget 12 --repeats 1 --jobs 1 -o out"
    main(f"simulate trial.csv --label Outcome --positive ill --ignore leak {options}".split())
    shown = capsys.readouterr()
    assert "90 labelled rows and 2 columns" in shown.err
    for words in ("Test AUC", "Against random labelling", "Against margin sampling"):
        assert words in shown.out
    curves = pl.read_csv(folder / "out" / "curves.csv")
    names = ["GaussianNB, closest", "GaussianNB, random", "forest, margin"]
    assert curves["method"].unique(maintain_order=True).to_list() == names
    assert (folder / "out" / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_the_chart_puts_each_curve_where_it_belongs():
    curves = {"rising": np.array([0.5, 0.9]), "flat": np.array([0.5, 0.5])}
    _, top, *_, bottom, axis, ticks, _ = chart([10, 50], curves, 50).plain.splitlines()
    assert top.startswith(" 0.900 |")
    assert top.endswith("#")
    assert bottom.startswith(" 0.500 |#")
    assert bottom.endswith("ooo")
    assert len(top) == len(bottom) == len(axis) < 50
    assert ticks.split() == ["10", "20", "30", "40", "50"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulate trial.csv --label outcom", "Did you mean 'outcome'"),
        ("simulate trial.csv --label outcome", "--positive"),
        ("simulate trial.csv --label outcome --positive il", "Did you mean 'ill'"),
        ("simulate trial.csv", "column 'age' .* have 90 different values"),
        ("simulate --label outcome", "Name the file too"),
        ("simulate trial.csv --label leak --strategy closet", "Did you mean 'closest'"),
        ("simulate trial.csv --label leak --jobs 0", "number of jobs"),
        ("compare -o out", "at least one data set"),
        ("compare missing.csv -o out", "missing.csv"),
        ("reproduce auc-study --data missing -o out", "no folder missing"),
        ("reproduce auc-study --data . --parts svn -o out", "Did you mean 'svm'"),
        ("reproduce few-labels --data . --repeats 0 -o out", "repeats is a whole number"),
    ],
)
def test_mistakes_get_one_message_and_leave_nothing(folder, command, message):
    with pytest.raises(SystemExit, match=message):
        main(command.split())
    assert not (folder / "out").exists()


def comparison(strategy, output):
    data = "trial.csv --label outcome --positive ill"
    methods = f"--models {MODEL} --strategies my_strategies:{strategy}"
    return f"compare {data} {methods} --budget 12 --repeats 6 --jobs 1 -o {output}".split()


def test_a_comparison_killed_halfway_resumes(folder):
    # Each run makes one pick, so the process dies in the fourth repeat.
    command = [sys.executable, "-m", "auctive", *comparison("First", "resumed")]
    killed = subprocess.run(command, env=os.environ | {"KILL_AT_PICK": "4"}, capture_output=True)
    assert killed.returncode != 0
    assert len(list((folder / "resumed" / "runs").glob("*.npy"))) == 6
    main(comparison("First", "resumed"))
    assert (folder / "picks.log").read_text() == "x" * (4 + 3)
    main(comparison("First", "whole"))
    for name in ("curves.csv", "summary.csv", "report.html"):
        assert (folder / "resumed" / name).read_bytes() == (folder / "whole" / name).read_bytes()


def test_failed_runs_fail_the_command_once_the_report_is_written(folder):
    with pytest.raises(SystemExit, match=r"6 of 12 runs failed.*\[bold\]no luck"):
        main(comparison("Broken", "out"))
    assert "no luck" in (folder / "out" / "report.html").read_text(encoding="utf-8")


def test_reproduce_prints_its_summary_and_writes_a_report(shared, folder, capsys):
    options = "--quick --parts naive-bayes --datasets vote --queries 2 --jobs 1 -o out"
    main(["reproduce", "auc-study", "--data", str(shared / "data"), *options.split()])
    summary = (folder / "out" / "summary.md").read_text(encoding="utf-8")
    assert capsys.readouterr().out == summary
    assert "| naive-bayes | 1 | 2 | 2 | 17 | 0 |" in summary
    assert (folder / "out" / "naive-bayes" / "report.html").exists()
