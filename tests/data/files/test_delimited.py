import csv
import gzip
import io

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auctive import AuctiveError
from auctive.data.files import contents, find_column, limits, read_table, table_bytes
from auctive.data.labels import BLANK, Classes

CLEAN = (
    "id,name,balance,score\n"
    '007,"Müller, Zoë",1234.5,0.25\n'
    "008,José Núñez,-20.75,0.5\n"
    '009,"Ann ""Annie"" Lee",980,0.125\n'
    "010,Søren,43.2,0.75\n"
)
ROWS = list(csv.reader(io.StringIO(CLEAN)))
HEADER, _, BODY = CLEAN.partition("\n")


def joined(rows, delimiter=",", **dialect):
    csv.writer(text := io.StringIO(), delimiter=delimiter, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(data, name="rows.csv"):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_table(tmp_path / name)

    return read


SAVED = {
    "clean": CLEAN,
    "semicolons": joined(ROWS, ";"),
    "tabs": joined(ROWS, "\t"),
    "bars": joined(ROWS, "|"),
    "all quoted": joined(ROWS, quoting=csv.QUOTE_ALL),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": joined(ROWS, "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "title": "Customers, May\n\n" + CLEAN,
    "padded title": "Customers,,,\n,,,\n" + CLEAN,
    "export details": "Exported by:,Ann\nOn:,1 May\n" + CLEAN,
    "group names": "Who,,Figures,\n" + CLEAN,
    "repeated group names": "Who,Who,Figures,Figures\n" + CLEAN,
    "stated separator": "sep=;\n" + joined(ROWS, ";"),
    "empty rows": f"\n{HEADER}\n\n  \n{BODY},,,\n\n",
    "spaces around names": " id ,name,balance , score\n" + BODY,
    "space after each comma": CLEAN.replace(",", ", ").replace(",  Zo", ", Zo"),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "comma after each row": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "units": f"{HEADER}\n,,EUR,-\n{BODY}",
    "totals": CLEAN + "Total,,2236.95,1.625\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, way):
    frame = read(SAVED[way])
    assert [frame.columns, *map(list, frame.rows())] == ROWS


@pytest.mark.parametrize(
    "cells",
    [
        ["1,5", "2,25", "3,1"],
        ["Hello there, you", "Good day to all", "Well, well, well", "no"],
        ["Lee, Ann", "Ray, Bob"],
        ["Ann Lee", "Bob Ray"],
        ["a;b", "c", "d", "e"],
        ["red;big", "red;small"],
        ["5", "7"],
    ],
)
def test_a_single_column_is_not_split(read, cells):
    assert read("\n".join(["value", *cells])).to_dict(as_series=False) == {"value": cells}


@pytest.mark.parametrize(
    ("text", "names", "first"),
    [
        (",a\n0,x\n1,y\n", ["column_1", "a"], ("0", "x")),
        ("a,a,b\n1,2,3\n", ["a", "a_2", "b"], ("1", "2", "3")),
        ("a,b,\nx,y,note\np,q,\n", ["a", "b", "column_3"], ("x", "y", "note")),
        ("0,1,2\n5,3,4\n6,1,2\n", ["0", "1", "2"], ("5", "3", "4")),
        ("firm,2021,2022\nx,3,4\n", ["firm", "2021", "2022"], ("x", "3", "4")),
        ("5.1,3.5,x\n4.9,3.0,y\n", ["column_1", "column_2", "column_3"], ("5.1", "3.5", "x")),
        ("a,b,label\n1,2\n3,4,yes\n", ["a", "b", "label"], ("1", "2", None)),
        ('a\tb\n"Hi" she said\t5" nail\n', ["a", "b"], ('"Hi" she said', '5" nail')),
        ("id,tags\n1,a;b;c;d\n2,a;b;c;e\n", ["id", "tags"], ("1", "a;b;c;d")),
        ("a\tb\np;q;r\tw|x|y|z\n", ["a", "b"], ("p;q;r", "w|x|y|z")),
        ("land,1990,2000,2020\nx,3,4,5\n", ["land", "1990", "2000", "2020"], ("x", "3", "4", "5")),
        ("who,a,b\nAnn,tbc,tbc\n" + "Bob,1,2\n" * 4, ["who", "a", "b"], ("Ann", "tbc", "tbc")),
        ("a,*\n1,2\n", ["a", "*"], ("1", "2")),
    ],
)
def test_odd_headers_lose_no_row(read, text, names, first):
    frame = read(text)
    assert (frame.columns, frame.row(0)) == (names, first)


def test_labels_typed_in_many_ways_are_one_class_each_side(read):
    labels = read("n,label\n1,Yes\n2,yes \n3,TRUE\n4,1.0\n5,y\n6,\n7, \n8,No\n9,0\n")["label"]
    assert Classes.of().encode(labels)[1].tolist() == [1] * 5 + [BLANK] * 2 + [0] * 2


def test_a_firm_called_total_is_kept(read):
    assert len(read("firm,sales\nShell,5\nBP,4\nEni,3\nTotal,6\n")) == 4


@pytest.mark.parametrize("before", [0, 500])
@pytest.mark.parametrize(
    ("fault", "said"),
    [('1,"open,z', "quote"), ("1,x,y,z", "4 fields"), ("(3 rows)", "1 field")],
)
def test_a_broken_row_is_named_by_its_line(read, fault, said, before):
    text = 'a,b,c\n1,"two\nlines",z\n' + "2,x,z\n" * before + fault + '\n3,"y",z\n4,y,z\n'
    with pytest.raises(AuctiveError, match=f"rows.csv: line {4 + before} .*{said}"):
        read(text)


@pytest.mark.parametrize(
    ("kind", "name", "said"),
    [
        ("xlsx", "rows.csv", "it is a workbook.*Name it .xlsx"),
        ("parquet", "rows.csv", "it is Parquet"),
        ("jsonl", "rows.csv", "it is JSON Lines"),
        ("ris", "rows.csv", "it is RIS"),
        ("csv", "rows.xlsx", "not a workbook"),
        ("csv", "rows.parquet", "not Parquet"),
        ("csv", "rows.jsonl", "line 1 is not"),
        ("csv", "rows.ris", "no RIS record"),
        ("csv", "rows.arff", "not valid ARFF"),
    ],
)
def test_the_wrong_format_under_a_familiar_suffix_is_named(read, kind, name, said):
    with pytest.raises(AuctiveError, match=said):
        read(table_bytes(read(CLEAN), kind), name)


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "csv.gz"])
def test_a_file_cut_short_is_refused(read, kind):
    data = table_bytes(read(CLEAN), kind)
    with pytest.raises(AuctiveError, match="damaged"):
        read(data[: len(data) // 2], f"rows.{kind}")


@pytest.mark.parametrize(
    ("data", "said"),
    [(b"", "empty"), (b",,\n", "empty"), (b"<html><table>", "web page"), (b"%PDF-1.7", "PDF")],
)
def test_what_is_no_table_is_refused(read, data, said):
    with pytest.raises(AuctiveError, match=said):
        read(data)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(AuctiveError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(AuctiveError, match="Cannot read"):
        read_table(tmp_path)


@pytest.mark.parametrize("kind", ["csv", "csv.gz", "parquet", "jsonl", "xlsx"])
@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_COLUMNS", "MOST_CHARACTERS", "MOST_BYTES"])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, kind, limit):
    data = table_bytes(read(CLEAN), kind)
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(AuctiveError, match="more than 3 "):
        read(data, f"rows.{kind}")


def test_compressed_input_counts_at_its_unpacked_size(read, monkeypatch):
    data = gzip.compress(b"a,b\n" + b"1,2\n" * 10_000)
    monkeypatch.setattr(contents, "CHUNK", 1000)
    assert len(read(data, "rows.csv.gz")) == 10_000
    monkeypatch.setattr(limits, "MOST_BYTES", 10 * len(data))
    with pytest.raises(AuctiveError, match="bytes unpacked"):
        read(data, "rows.csv.gz")


def test_a_column_is_found_in_any_case_or_else_the_nearest_is_suggested():
    frame = pl.DataFrame({"Churned ": [1], "age": [2], "AGE": [3]})
    assert [find_column(frame, name) for name in (" churned", "AGE")] == ["Churned ", "AGE"]
    with pytest.raises(AuctiveError, match=r"Did you mean 'Churned '\? Choose from: Churned , age"):
        find_column(frame, "chruned")
    with pytest.raises(AuctiveError, match="any of"):
        find_column(frame, "Age")


CELLS = st.text(' ab1.,;|\t"\n\\é', max_size=8)


@settings(max_examples=150)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_reading_agrees_with_the_standard_library(tmp_path_factory, cells, delimiter):
    rows = [[f"r{i}", *row] for i, row in enumerate(cells)]
    path = tmp_path_factory.getbasetemp() / "twin.csv"
    path.write_bytes(joined([["key", "one", "two"], *rows], delimiter).encode())
    expected = [tuple(cell or None for cell in row) for row in rows]
    assert read_table(path).rows() == expected
