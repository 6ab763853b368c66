import csv
import datetime as dt
import io
import json
import os
from decimal import Decimal

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auctive import AuctiveError
from auctive.data.files import read_table, table_bytes, write_table, write_todo

FORMULAS = ["=1+1", "+44 20", "-2+3", "@SUM(A1)", "\t=A1", "{=A1}"]
AWKWARD = [
    *FORMULAS,
    *["007", "12345678901234567890", "1e5", "two\nlines", "two\r\nlines", 'a "b", c; d', " x "],
    *["'=quoted", "'-5", "-5", "-", "<b>bold</b>", "https://example.org", "NA", "TRUE", "Zoë 渐"],
]
FRAME = pl.DataFrame(
    {
        "=cell": AWKWARD,
        "code": [f"{i:03}" for i in range(len(AWKWARD))],
        "amount": [str(-1.25 * i).removesuffix(".0") if i else None for i in range(len(AWKWARD))],
        "day": [f"2024-02-{i + 1:02}" for i in range(len(AWKWARD))],
    }
)


def sheet_of(data):
    return openpyxl.load_workbook(io.BytesIO(data)).worksheets[0]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "CSV.gz", "xlsx", "parquet", "jsonl", "jsonl.gz"])
@pytest.mark.parametrize("rows", [len(AWKWARD), 1])
def test_cells_are_unchanged_after_a_round_trip(tmp_path, suffix, rows):
    write_table(FRAME.head(rows), path := tmp_path / f"out.{suffix}")
    assert read_table(path).to_dicts() == FRAME.head(rows).to_dicts()
    assert list(tmp_path.iterdir()) == [path]


@given(st.lists(st.text("=+-@'\t\r 1.,a\"", min_size=1, max_size=5), min_size=1, max_size=5))
def test_guarding_formulas_can_always_be_undone(tmp_path_factory, cells):
    frame = pl.DataFrame({"key": "k", "cell": cells})
    write_table(frame, path := tmp_path_factory.getbasetemp() / "guarded.csv")
    assert read_table(path).equals(frame)


def test_csv_holds_no_formula_and_keeps_negative_numbers():
    negatives = ["-5", "-0.5", "-1,5", "-1e-05", "-12%"]
    frame = pl.DataFrame({"=name": FORMULAS[:5] + negatives}).with_columns(
        kind=pl.lit("=x", pl.Enum(["=x"])), score=-0.25
    )
    header, *rows = csv.reader(io.StringIO(table_bytes(frame, ".csv").decode(), newline=""))
    assert header[0] == "'=name"
    assert [row[0] for row in rows] == ["'" + cell for cell in FORMULAS[:5]] + negatives
    assert rows[0][1:] == ["'=x", "-0.25"]


def test_a_workbook_holds_text_numbers_and_dates_as_such():
    sheet = sheet_of(table_bytes(FRAME, "xlsx"))
    cells = {cell.value: cell.data_type for cell in sheet["A"]}
    assert {cells[text] for text in ["=cell", "007", *FORMULAS]} == {"s"}
    assert [cell.value for cell in sheet[3][1:]] == ["001", -1.25, dt.datetime(2024, 2, 2)]
    assert cells[-5] == "n"
    assert not any(cell.hyperlink for cell in sheet["A"])


def test_a_price_is_a_number_that_shows_its_last_zero():
    cell = sheet_of(table_bytes(pl.DataFrame({"price": ["-12.50"]}), "xlsx"))["A2"]
    assert (cell.value, cell.number_format) == (-12.5, "0.00")


def test_json_lines_hold_numbers_as_numbers():
    record = json.loads(table_bytes(FRAME, "jsonl").splitlines()[1])
    assert record == {"=cell": "+44 20", "code": "001", "amount": -1.25, "day": "2024-02-02"}


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "ris"])
def test_every_type_can_be_written(tmp_path, suffix):
    moment = dt.datetime(2024, 1, 2, 3, 4, 5)
    cells = [2**62 + 1, float("nan"), True, moment, moment.replace(tzinfo=dt.UTC), moment.time()]
    cells += [dt.date(1850, 1, 1), dt.timedelta(hours=1), Decimal("1.25"), [1, 2], {"a": 1}, b"x"]
    frame = pl.DataFrame({f"c{j}": [cell, None] for j, cell in enumerate([*cells, None])})
    write_table(frame.with_row_index(), path := tmp_path / f"out.{suffix}")
    back = read_table(path)
    assert len(back) == 2
    assert all(text in str(back.row(0)) for text in (str(2**62 + 1), "1850-01-01", "03:04:05"))


def test_without_a_path_csv_goes_to_standard_output(capsys):
    write_table(pl.DataFrame({"name": ["Zoë"], "n": [1]}), None)
    assert capsys.readouterr().out == "name,n\nZoë,1\n"


def test_a_failed_write_leaves_the_earlier_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "out.csv").write_text("good")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(AuctiveError, match="No space left"):
        write_table(FRAME, path)
    assert [p.read_text() for p in tmp_path.iterdir()] == ["good"]


@pytest.mark.parametrize(
    ("frame", "name", "said"),
    [
        (pl.DataFrame({"a": pl.zeros(2**20, eager=True)}), "out.xlsx", "1,048,575 rows"),
        (pl.DataFrame({"a": ["", "x" * 32_768]}), "out.xlsx", "'a' has more in row 2"),
        (FRAME, "out.docx", "End the name in .csv"),
        (FRAME, "absent/out.csv", "folder exists"),
    ],
)
def test_what_cannot_be_written_is_refused(tmp_path, frame, name, said):
    with pytest.raises(AuctiveError, match=said):
        write_table(frame, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("choices", "source"),
    [(["yes", "no"], '"yes,no"'), (["a, b", "=c"], "Choices!$A$1:$A$2")],
)
def test_a_todo_workbook_is_ready_to_fill_in(tmp_path, choices, source):
    frame = pl.DataFrame({"n": ["1", "2"], "text": ["word " * 99, "short"], "label": None})
    write_todo(frame, path := tmp_path / "todo.xlsx", "label", choices)
    sheet = sheet_of(path.read_bytes())
    [rule] = sheet.data_validations.dataValidation
    assert (sheet.freeze_panes, str(rule.sqref), rule.formula1) == ("B2", "A2:A3", source)
    assert sheet["C2"].alignment.wrap_text
    assert sheet.column_dimensions["B"].width < 15 < sheet.column_dimensions["C"].width < 70
    assert read_table(path).to_dicts() == frame.to_dicts()
    assert read_table(path).columns == ["label", "n", "text"]
