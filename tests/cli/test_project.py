import json
import subprocess
import sys
from io import BytesIO

import numpy as np
import openpyxl
import polars as pl
import pytest

from auctive import Project, read_table
from auctive.cli import main
from auctive.data.files import write_table
from auctive.data.remarks import say_once

QUICK = "--model naive-bayes --strategy closest"
AMOUNTS = np.random.default_rng(0).normal(50, 10, 80).round(2)
TRUTH = np.where(AMOUNTS > 53, "yes", "no")
DATA = pl.DataFrame(
    {
        "id": [f"{row:03d}" for row in range(80)],
        "amount": AMOUNTS.astype(str),
        "remark": ["=1+1", "<b>late</b>", "two\nlines", "[red]"] * 20,
    }
)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    DATA.write_csv("data.csv")

    def run(line):
        main(line.split())
        return capsys.readouterr()

    return run


def fill_in(path):
    todo = read_table(path)
    write_table(todo.with_columns(auctive_label=TRUTH[todo["auctive_row"].cast(int)]), path)


def test_from_a_file_to_a_ranking_by_way_of_a_workbook(run):
    said = run(f"init data.csv {QUICK}").err
    assert "Read as numbers: amount." in said
    assert "Left out as ids: id." in said
    run("ask data.auctive -n 60 -o todo.xlsx")
    book = openpyxl.load_workbook("todo.xlsx")
    sheet = book.worksheets[0]
    assert (sheet["A1"].value, bool(sheet.freeze_panes)) == ("auctive_label", True)
    assert sheet.data_validations.count == 1
    for label, id, *_ in sheet.iter_rows(min_row=2):
        label.value = str(TRUTH[int(id.value)])
    book.save("todo.xlsx")
    with pytest.raises(SystemExit, match="60 labels that this project has not been told"):
        run("ask data.auctive -o todo.xlsx")
    assert "Recorded 60 labels" in run("tell data.auctive todo.xlsx --name a").err
    assert "Recorded 0 labels" in run("tell data.auctive todo.xlsx").err
    estimate = json.loads(run("status data.auctive --json").out)["estimate"]
    assert 0 <= estimate["low"] <= estimate["auc"] <= estimate["high"] <= 1
    assert "matter most: amount" in run("status data.auctive").out
    ranked = pl.read_csv(BytesIO(run("rank data.auctive --top 5 --explain").out.encode()))
    assert (ranked["amount"] > 53).all()
    run("export data.auctive -o out.xlsx")
    assert read_table("out.xlsx").select(DATA.columns).equals(DATA)
    with pytest.raises(SystemExit, match="For a, give --name"):
        run("undo data.auctive --name b")
    assert "Took back 60 answers from todo.xlsx" in run("undo data.auctive --name a").err


def test_lost_and_skipped_rows_can_be_had_again(run):
    run(f"init data.csv {QUICK}")
    first = run("ask data.auctive -n 80").out
    assert "Handed out earlier: 80" in run("ask data.auctive").err
    assert run("ask data.auctive --reserved").out == first
    with Project("data.auctive") as project:
        project.skip(7)
    run("ask data.auctive --skipped -o again.csv")
    assert read_table("again.csv")["id"].to_list() == ["007"]


@pytest.mark.parametrize("output", ["todo.doc", "nowhere/todo.csv", "data.auctive"])
def test_an_ask_that_cannot_be_written_reserves_nothing(run, output):
    run(f"init data.csv {QUICK}")
    with pytest.raises(SystemExit, match=r"^auctive: "):
        run(f"ask data.auctive -o {output}")
    with Project("data.auctive") as project:
        assert project.progress()["reserved"] == 0


def test_a_giveaway_is_pointed_out_and_can_be_left_out(run):
    DATA.with_columns(y=TRUTH).write_csv("known.csv")
    assert "configure known.auctive --ignore amount" in run("init known.csv --label y").err
    said = run("configure known.auctive --ignore amount --column remark=text").err
    assert ("Left out: amount." in said, "free text: remark" in said) == (True, True)
    assert "Take care" not in said
    assert "Added 0 rows, and recognised 80" in run("add known.auctive data.csv").err


def test_a_literature_export_goes_in_and_comes_out_as_ris(run, tmp_path):
    topics = ["trial of sleep therapy in adults", "survey of bridge steel in winter"] * 15
    records = [
        f"TY  - JOUR\nTI  - A {topic} number {row}\nAU  - One\nAU  - Two\nER  - \n"
        for row, topic in enumerate(topics)
    ]
    (tmp_path / "refs.ris").write_text("\n".join(records))
    run("init refs.ris --goal find-all --classes include,exclude --positive include")
    with Project("refs.auctive") as project:
        project.tell(range(6), ["include", "exclude"] * 3)
    run("rank refs.auctive --only unlabelled --top 12 -o best.ris")
    text = (tmp_path / "best.ris").read_text()
    assert (text.count("sleep therapy"), text.count("AU  - ")) == (12, 24)
    assert "95% of the positives" in run("status refs.auctive").out


def test_commands_that_need_no_model_do_not_load_one(run):
    run(f"init data.csv {QUICK}")
    run("ask data.auctive -o todo.csv")
    fill_in("todo.csv")
    script = (
        "import sys; from auctive.cli import main\n"
        "for line in sys.argv[1:]: main(line.split())\n"
        "sys.exit(sorted({'sklearn', 'numba', 'scipy'} & set(sys.modules)) or 0)"
    )
    lines = ["tell data.auctive todo.csv", "export data.auctive -o out.csv", "undo data.auctive"]
    subprocess.run([sys.executable, "-c", script, *lines], check=True)
    assert read_table("out.csv")["auctive_label"].count() == 20


def test_a_remark_on_the_data_is_made_once_and_not_by_every_command(run, caplog):
    DATA.with_columns(DATA["amount"].clone().scatter([3, 9], "tbc")).write_csv("odd.csv")
    for line in (f"init odd.csv {QUICK}", "ask odd.auctive", "status odd.auctive"):
        say_once.cache_clear()
        run(line)
    (said,) = caplog.messages
    assert said.endswith("'tbc' in row 4 is read as a blank. So is 1 more such cell.")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("init .", "Is a directory"),
        ("init data.csv -o ranked.xlsx", "suffix .auctive"),
        ("ask data.auctive -o data.csv", "made from data.csv"),
    ],
)
def test_a_slip_in_a_files_name_costs_nothing(run, line, message):
    run(f"init data.csv {QUICK}")
    with pytest.raises(SystemExit, match=message):
        run(line)
    assert read_table("data.csv").equals(DATA)


@pytest.mark.parametrize("labels", [TRUTH, ["cat", "dog", "owl", "cat"] * 20])
def test_the_command_suggested_for_a_column_of_labels_works(run, labels):
    DATA.with_columns(label=pl.Series(labels)).write_csv("known.csv")
    (hint,) = [line for line in run("init known.csv").err.splitlines() if "To use them" in line]
    assert "Labelled: 80 of 80" in run(hint.split(": auctive ")[1]).err
