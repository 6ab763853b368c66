import dataclasses
import datetime as dt
import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auctive import AuctiveError, read_table
from auctive.data.reading import as_table, read_as, schema_from
from auctive.data.remarks import say_once
from auctive.data.table import UNSEEN

NO = np.nan
RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=100)
UNIQUE = RNG.choice(90_000, 100, replace=False) + 100_000


def frame(**columns):
    return pl.DataFrame(columns)


def values(table):
    return table.values.T.tolist()


def same(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", [f"C-{i:05}" for i in UNIQUE], "id"),
        ("x", [f"u{i}@mail.example.org" for i in UNIQUE], "id"),
        ("x", RNG.permutation(100) + 1, "id"),
        ("x", [f" {i}" for i in range(100)], "id"),
        ("x", [f"{i:08}" for i in UNIQUE], "id"),
        ("x", [f"4{i:019}" for i in UNIQUE], "id"),
        ("customerId", UNIQUE, "id"),
        ("Order no.", UNIQUE, "id"),
        ("user_id", [f"u{max(i, 30)}" for i in range(100)], "id"),
        ("store_id", [f"s{i % 5}" for i in range(100)], "category"),
        ("paid", UNIQUE, "number"),
        ("price index", UNIQUE, "number"),
        ("year", np.arange(1920, 2020), "number"),
        ("x", [f"{i:,}.50 €" for i in UNIQUE], "number"),
        ("x", [*map(str, UNIQUE[:97]), "about 5", "see note", "tbc"], "number"),
        ("x", [*map(str, UNIQUE[:60]), *["refused"] * 40], "number"),
        ("x", ["five", *(str(i % 5) for i in range(99))], "number"),
        ("x", ["2", "3", "4", "5more"] * 25, "category"),
        ("x", [f"V{i}" if i < 5 else str(250 + i % 40) for i in range(100)], "category"),
        ("x", [str(dt.date(2024, 1, 1) + dt.timedelta(i)) for i in range(100)], "date"),
        ("Start date", np.arange(45_000, 45_100), "date"),
        ("x", ["Yes", "no ", "TRUE", "0"] * 25, "boolean"),
        ("x", ["y", "t"] * 50, "category"),
        ("x", [f"The parcel came late, on day {i}" for i in range(100)], "text"),
        ("ticket_id", [f"broken screen {i}" for i in range(100)], "text"),
        ("x", [f"包裹第{i}天才送到我很不满意" for i in range(100)], "text"),
        ("x", ["paid back in full", "not paid at all"] * 50, "category"),
        ("x", ["01/02/2024"] * 100, "constant"),
        ("x", ["1", "1.0 "] * 50, "constant"),
        ("x", ["", "N/A"] * 50, "constant"),
        ("x", [[1, 2]] * 100, "ignored"),
    ],
)
def test_each_column_gets_its_kind(name, cells, kind):
    assert as_table(pl.DataFrame({name: cells, "noise": NOISE})).schema.columns[0].kind == kind


def test_a_long_column_of_long_cells_is_prose_or_an_id_as_a_short_one_is():
    prose = [
        f"The parcel came late again, on day {i}, and nobody said why" * 2 for i in range(10_001)
    ]
    table = as_table(frame(prose=prose, digest=[f"{i:064x}z" for i in range(10_001)]))
    assert (table.texts["prose"].to_list(), table.schema.left_out) == (prose, {"digest": "id"})


def test_semicolons_with_decimal_commas_give_the_clean_values(tmp_path):
    (tmp_path / "a.csv").write_text("a,b,day\n1234.5,1200,2024-01-31\n-0.25,980,2024-02-01\n")
    (tmp_path / "b.csv").write_text("a;b;day\n1.234,5;1.200;31/01/2024\n-0,25;980;01/02/2024\n")
    clean, german = (as_table(read_table(tmp_path / name)) for name in ("a.csv", "b.csv"))
    assert values(clean) == values(german) == [[1234.5, -0.25], [1200, 980], [19753, 19754]]


@pytest.mark.parametrize(
    ("cells", "settled"),
    [
        (["980", "1.234"], {"number:point": 1.234, "number:comma": 1234}),
        (["980", "1,234"], {"number:point": 1234, "number:comma": 1.234}),
        (["01/01/2024", "01/02/2024"], {"date:dmy": 19754, "date:mdy": 19724}),
    ],
)
def test_an_ambiguous_column_is_refused_until_it_is_settled(cells, settled):
    with pytest.raises(
        AuctiveError, match=f"'x' has '{cells[1]}' in row 2.*{' or '.join(settled)}"
    ):
        as_table(frame(x=cells))
    for kind, expected in settled.items():
        table = as_table(frame(x=cells), columns={" X": kind})
        assert values(table)[0][1] == expected
        assert values(read_as(table.schema, frame(x=cells[1:]))) == [[expected]]


@pytest.mark.parametrize(
    ("cells", "kind", "said"),
    [
        (["31/01/2024", "01/31/2024", "01/02/2024"], None, "both '31/01/2024' in row 1 and"),
        (["5%", "15"], None, "per cent"),
        (["31/01/2024", "01/02/2024"], "date:mdy", "cannot have the month first"),
        (["a", "b"], "number", "cannot be read as numbers"),
        (["yes", "maybe"], "boolean", "'maybe' in row 2"),
        ([1, 2], "date", "should hold dates"),
        ([1, 2], "numbre", "Did you mean 'number'"),
    ],
)
def test_a_column_with_no_sound_reading_is_refused(cells, kind, said):
    with pytest.raises(AuctiveError, match=said):
        as_table(frame(x=cells), columns=kind and {"x": kind})


def test_a_stray_word_among_numbers_is_a_blank_and_is_reported(caplog):
    say_once.cache_clear()
    table = as_table(frame(x=["1.5", "2", "unknown", "about 3", "4", "5"]))
    same(values(table), [[1.5, 2, NO, NO, 4, 5]])
    assert caplog.messages == [
        "Column 'x' holds numbers, so 'about 3' in row 4 is read as a blank."
    ]
    same(values(read_as(table.schema, frame(x=["7", "8", "tbc"]))), [[7, 8, NO]])
    assert "'tbc' in row 3" in caplog.messages[1]
    with pytest.raises(AuctiveError, match="should hold numbers"):
        read_as(table.schema, frame(x=["7 kg", "8 kg"]))


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["basic", "basic", " BASIC", "basic.", "pro"], ("basic", "pro")),
        (["café", "cafe\u0301", "New York", "New\u00a0 York"], ("New York", "café")),
        (["UK"] * 9 + ["uk", "US"], ("UK", "US")),
        (["AA", "Aa", "aa"] * 5, ("AA", "Aa", "aa")),
    ],
)
def test_spellings_of_a_category_are_one_level_unless_case_has_a_meaning(cells, levels):
    table = as_table(frame(x=cells))
    assert table.schema.columns[0].levels == levels
    assert set(values(table)[0]) == set(range(len(levels)))


def test_numbers_that_could_be_a_spreadsheets_dates_are_pointed_out(caplog):
    say_once.cache_clear()
    rows = frame(joined=[str(45_322 + 3 * i) for i in range(30)])
    assert values(as_table(rows, columns={"joined": "date"}))[0][0] == 19_753
    assert not caplog.messages
    assert values(as_table(rows))[0][0] == 45_322
    assert "could be a spreadsheet's dates" in caplog.text


def test_declared_levels_are_kept_as_they_are():
    table = as_table(frame(x=pl.Series(["NA", "b", None], dtype=pl.Enum(["b", "unused", "NA"]))))
    same(values(table), [[2, 0, NO]])


@pytest.mark.parametrize(
    ("pool", "new", "expected"),
    [
        (["1.5", "2"], ["2,5", "1.234,5"], [2.5, 1234.5]),
        (["1,5", "2"], ["1.234"], [1234]),
        (["1,5", "2"], ["0.5", "1.234"], [0.5, 1.234]),
        ([1.5, 2.0], [3, None], [3, NO]),
        ([1.5, 2.0], ["1.234", "-"], [1.234, NO]),
        ([0, 1], ["yes", "no"], [1, 0]),
        (["5%", "12%"], [0.25], [0.25]),
        (["2024-01-31", "2024-02-01"], ["13/01/2024", "01/02/2024"], [19735, 19754]),
        (["2024-01-31", "2024-02-01"], [45322, 20240131], [19753, 19753]),
        (["2024-01-31", "2024-02-01"], [dt.datetime(2024, 1, 31, 12)], [19753.5]),
        (["yes", "no"], [1, 0, 7], [1, 0, UNSEEN]),
        ([True, False], ["Y", "maybe", ""], [1, UNSEEN, NO]),
        (["007", "2", "x"] * 3, [7, 2, 3], [0, 1, UNSEEN]),
        (["007", "2", "x"] * 3, [2.0, NO], [1, NO]),
        (["basic", "pro"], ["PRO ", "team", None], [1, UNSEEN, NO]),
        (["a", "A"] * 3, ["a", "A", "b"], [1, 0, UNSEEN]),
        ([dt.timedelta(hours=1), dt.timedelta(0)], [dt.time(0, 1)], [60]),
    ],
)
def test_new_rows_in_another_spelling_are_read_right(pool, new, expected):
    schema = as_table(frame(x=pool)).schema
    same(values(read_as(schema, pl.DataFrame({"extra": 1, "X ": new}))), [expected])


@pytest.mark.parametrize(
    ("pool", "new", "said"),
    [
        (["1.5", "2"], ["3", "lots"], "'lots' in row 2"),
        (["1", "2"], ["1,234"], "decimal comma"),
        (["1.5", "2"], ["12%"], "per cent"),
        (["5%", "12%"], [12], "per cent"),
        (["1.5", "2"], [dt.date(2024, 1, 1)], "should hold numbers"),
        (["2024-01-31", "2024-02-01"], ["01/02/2024"], "day first"),
        (["2024-01-31", "2024-02-01"], ["2024-02-30"], "should hold dates"),
    ],
)
def test_new_rows_that_cannot_be_read_right_are_refused(pool, new, said):
    with pytest.raises(AuctiveError, match=said):
        read_as(as_table(frame(x=pool)).schema, frame(x=new))


def test_once_one_column_changes_its_spelling_the_old_way_is_no_guide():
    schema = as_table(frame(a=["0.5", "1.5"], b=["0.5", "1.234"])).schema
    with pytest.raises(AuctiveError, match=r"'b' has '1\.234'"):
        read_as(schema, frame(a=["0,5"], b=["1.234"]))


def test_new_rows_need_the_used_columns_only():
    schema = as_table(frame(id=range(100), amount=NOISE)).schema
    assert values(read_as(schema, frame(amount=[2.0]))) == [[2.0]]
    with pytest.raises(AuctiveError, match="no column 'amount'"):
        read_as(schema, frame(id=[1], amuont=[2.0]))


def test_a_schema_survives_json():
    pool = frame(a=["1,5%", "2%"], b=["x", "y"], c=["13/01/2024", "01/02/2024"], d=["k", "k"])
    table = as_table(pool)
    schema = schema_from(json.loads(json.dumps(dataclasses.asdict(table.schema))))
    assert schema == table.schema
    assert values(read_as(schema, pool[1:])) == [[0.02], [1], [19754]]


def test_a_float_matrix_is_not_copied_or_changed():
    matrix = RNG.normal(size=(50, 3))
    assert as_table(matrix).values is matrix
    matrix[0, 0], matrix[:, 1], matrix[:, 2] = np.inf, 7, np.arange(50)
    table = as_table(matrix)
    assert table.schema.left_out == {"x1": "constant", "x2": "id"}
    assert np.isnan(table.values[0, 0]) and np.isinf(matrix[0, 0])
    assert not as_table(matrix, prune=False).schema.left_out


def test_a_lone_column_is_never_left_out():
    assert as_table([f"w{i}" for i in range(30)]).schema.columns[0].kind == "text"
    assert as_table(frame(x=range(30))).schema.columns[0].kind == "number"


@given(st.lists(st.sampled_from(["1", "-20", "0.5", "1.234", "1e3", "NA", None]), min_size=1))
def test_bare_numbers_read_the_same_by_the_quick_way_and_the_general_one(cells):
    def read(cells):
        column = pl.Series(cells, dtype=pl.String)
        return as_table(frame(x=column), columns={"x": "number:point"}).values

    expected = [[NO if cell in ("NA", None) else float(cell)] for cell in cells]
    same(read(cells), expected)
    same(read([cell and f" {cell} " for cell in cells]), expected)
