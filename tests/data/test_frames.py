import datetime as dt
import itertools
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from auctive import AuctiveError
from auctive.data.frames import append_rows, as_rows, take_rows
from auctive.data.reading import as_table, read_as

NO = np.nan
COLUMNS = {
    "n": [1.5, None, 3.0],
    "plan": ["pro", "basic", None],
    "ok": [True, None, False],
    "day": [dt.datetime(1970, 1, 2), dt.datetime(1970, 1, 3, 12), None],
}
EXPECTED = [[1.5, 1, 1, 1], [NO, 0, NO, 2.5], [3, NO, 0, NO]]
ROWS = list(zip(*COLUMNS.values(), strict=True))


def zoned():
    frame = pd.DataFrame(COLUMNS).astype({"plan": "category"})
    return frame.assign(day=frame["day"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"))


CONTAINERS = {
    "Polars": pl.DataFrame(COLUMNS),
    "lazy": pl.LazyFrame(COLUMNS),
    "Arrow": pa.table(COLUMNS),
    "pandas": pd.DataFrame(COLUMNS, index=[9, 2, 2]),
    "objects": pd.DataFrame(COLUMNS, dtype=object),
    "nullable": pd.DataFrame(COLUMNS).convert_dtypes(),
    "zones and categories": zoned(),
    "array": pd.DataFrame(COLUMNS).convert_dtypes().to_numpy(),
    "lists": [list(row) for row in ROWS],
    "records": [dict(zip(COLUMNS, row, strict=True)) for row in ROWS],
    "dict": COLUMNS,
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_every_container_gives_the_same_table(name):
    table = as_table(CONTAINERS[name])
    assert [c.kind for c in table.schema.columns] == ["number", "category", "boolean", "date"]
    np.testing.assert_equal(table.values, EXPECTED)
    last = take_rows(table.original(), np.array([2]))
    np.testing.assert_equal(read_as(table.schema, last).values, EXPECTED[2:])


@pytest.mark.parametrize("first", CONTAINERS)
def test_rows_are_appended_across_containers(first):
    rows = as_rows(CONTAINERS[first])
    for second, more in CONTAINERS.items():
        both = append_rows(rows, as_rows(more))
        assert type(both) is type(rows)
        np.testing.assert_equal(as_table(both).values, EXPECTED * 2, err_msg=second)


@pytest.mark.parametrize("make", [pl.DataFrame, pd.DataFrame])
def test_appended_rows_may_differ_in_names_order_and_types(make):
    rows = make({"id": ["a", "b"], "n": [1, 2], "day": [dt.date(1970, 1, 2), dt.date(1970, 1, 3)]})
    both = append_rows(rows, pl.DataFrame({"DAY ": ["31/01/1970"], "n": ["2,5"], "extra": [0]}))
    assert list(both.columns) == ["id", "n", "day"]
    np.testing.assert_equal(as_table(both).values, [[0, 1, 1], [1, 2, 2], [NO, 2.5, 30]])


def test_a_declared_category_stays_one_when_it_gains_a_level():
    for rows in (
        pd.DataFrame({0: pd.Categorical([1, 2])}),
        pl.DataFrame({"0": pl.Series(["1", "2"], dtype=pl.Enum(["1", "2"]))}),
    ):
        both = append_rows(rows, pd.DataFrame({0: [2, 3]}))
        assert list(both.columns) == list(rows.columns)
        assert as_table(both).schema.columns[0].levels == ("1", "2", "3")


def test_matrices_are_appended_whether_dense_or_sparse():
    eye = np.eye(2)
    for rows, more in itertools.product([eye, sparse.csr_array(eye), pl.DataFrame(eye)], repeat=2):
        table = as_table(append_rows(rows, more))
        found = table.values if table.sparse is None else table.sparse.toarray()
        np.testing.assert_equal(found, np.vstack([eye, eye]))


def test_texts_come_in_any_sequence():
    texts = ["the parcel came late", "a fine little thing", None]
    ways = [texts, np.array(texts), pd.Series(texts), pl.Series(texts), pa.chunked_array([texts])]
    for rows, more in itertools.product(map(as_rows, ways), repeat=2):
        assert as_table(append_rows(rows, more)).texts["x0"].to_list() == [*texts[:2], ""] * 2


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (pd.DataFrame({("a", 1): [1, "2,5", None]}), [1, 2.5, NO]),
        (pd.DataFrame({7: [Decimal("1.5"), 2, pd.NA]}), [1.5, 2, NO]),
        (pd.DataFrame({"a": pd.to_timedelta([1, 2, None], unit="s")}), [1, 2, NO]),
        (pd.DataFrame({"a": np.array([1, 2, np.inf], dtype=np.float16)}), [1, 2, NO]),
        (pd.DataFrame({"a": pd.period_range("1970-01", periods=2, freq="M")}), [0, 31]),
        (np.ma.masked_equal([[1], [2], [9]], 9), [1, 2, NO]),
        (np.array([(1,), (2,)], dtype=[("a", ">i4")]), [1, 2]),
        (pl.DataFrame({"*": ["1", "2,5"]}), [1, 2.5]),
    ],
)
def test_unusual_types_are_read(rows, expected):
    np.testing.assert_equal(as_table(rows).values[:, 0], expected)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("rows.csv", "read_table"),
        ([[1, 2], [3]], "differ in length"),
        ({"a": [1, 2], "b": [3]}, "differ in length"),
        ({"^a$": [1]}, "cannot be named"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
        (pd.DataFrame({"a": [1j]}), "Complex"),
        (pd.DataFrame([[1, 2]], columns=[1, "1"]), "both named '1'"),
    ],
)
def test_what_is_no_table_is_refused(rows, said):
    with pytest.raises(AuctiveError, match=said):
        as_table(rows)


def test_files_and_tables_need_neither_pandas_nor_arrow(tmp_path):
    script = """
import sys
sys.modules.update(pandas=None, pyarrow=None)
from auctive.data.files import read_table, write_table
from auctive.data.reading import as_table
rows = as_table({"a": ["0.5", "2"], "b": ["x", "y"]}).original()
for suffix in ("csv", "xlsx", "parquet"):
    write_table(rows, f"rows.{suffix}")
    assert read_table(f"rows.{suffix}").equals(rows)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
