import datetime as dt

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auctive.data import cells

NO = np.nan
EPOCH = dt.datetime(1970, 1, 1)


def days(*moment):
    return (dt.datetime(*moment) - EPOCH) / dt.timedelta(days=1)


def read(parse, texts):
    return parse(cells.tidy(pl.Series(texts)))


NUMBERS = {
    "12": (12, 12),
    " １２ ": (12, 12),
    "-1.5e3": (-1500, NO),
    "0.125": (0.125, NO),
    "12,5": (NO, 12.5),
    "1.234": (1.234, 1234),
    "1,234": (1234, 1.234),
    "1,234,567.5": (1234567.5, NO),
    "1.234,5": (NO, 1234.5),
    "1\u00a0234,5": (NO, 1234.5),
    "1'234.50": (1234.5, NO),
    "12,34,567": (1234567, NO),
    "−5": (-5, -5),
    "(1,200.50)": (-1200.5, NO),
    "20.75-": (-20.75, NO),
    "-$5.50": (-5.5, NO),
    "$-5.50": (-5.5, NO),
    "5,50 €": (NO, 5.5),
    "EUR 7": (7, 7),
    "12.5 %": (0.125, NO),
    "1:30": (5400, 5400),
    **dict.fromkeys(["10-19", "A12", "1.2.3", "1,2,3", "$", "about 5", "3+", "N/A"], (NO, NO)),
}
DATES = {
    **dict.fromkeys(
        ["2024-01-31", "2024/1/31", "31 Jan 2024", "Wednesday, January 31st, 2024", "31-JAN-24"],
        (days(2024, 1, 31),) * 2,
    ),
    "01.02.2024": (days(2024, 2, 1),) * 2,
    "01/02/2024": (days(2024, 2, 1), days(2024, 1, 2)),
    "31/01/99": (days(1999, 1, 31), NO),
    "1/31/2024 12:05 AM": (NO, days(2024, 1, 31, 0, 5)),
    "1/31/2024 1:05:30 p.m.": (NO, days(2024, 1, 31, 13, 5, 30)),
    "2024-01-31T10:00:00.500Z": (days(2024, 1, 31, 10, 0, 0, 500_000),) * 2,
    "2024-01-31 10:00:00-05:30": (days(2024, 1, 31, 15, 30),) * 2,
    "2024-03": (days(2024, 3, 1),) * 2,
    "March 2024": (days(2024, 3, 1),) * 2,
    **dict.fromkeys(["2023-02-29", "13/13/2024", "1.2.24", "10-19", "2024", "Room 2024"], (NO, NO)),
}


@pytest.mark.parametrize(("parse", "cases"), [(cells.numbers, NUMBERS), (cells.dates, DATES)])
def test_each_cell_is_read_both_ways(parse, cases):
    for (text, expected), found in zip(cases.items(), read(parse, list(cases)), strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-12, err_msg=text)


@given(st.lists(st.integers(-(10**12), 10**12), min_size=1))
def test_numbers_agree_with_python_formatting(cents):
    numbers = np.array(cents) / 100
    english = [f"{number:,.2f}" for number in numbers]
    german = [text.translate(str.maketrans(",.", ".,")) for text in english]
    assert read(cells.numbers, english)[:, 0].tolist() == numbers.tolist()
    assert read(cells.numbers, german)[:, 1].tolist() == numbers.tolist()


@given(st.lists(st.datetimes(dt.datetime(1000, 1, 1)), min_size=1))
def test_dates_agree_with_python_formatting(moments):
    expected = [days(*moment.timetuple()[:6]) for moment in moments]
    for form, way in (
        ("%Y-%m-%dT%H:%M:%S", 0),
        ("%d/%m/%Y %H:%M:%S", 0),
        ("%m/%d/%Y %I:%M:%S %p", 1),
    ):
        found = read(cells.dates, [moment.strftime(form) for moment in moments])[:, way]
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-7)


def test_numbers_can_stand_for_dates():
    found = cells.numbered_dates(np.array([20240131, 45322.5, 12, 20241331]))
    np.testing.assert_equal(found, [days(2024, 1, 31), days(2024, 1, 31, 12), NO, NO])
