import numpy as np
import pandas as pd
import pytest

from auctive import AuctiveError
from auctive.data.labels import BLANK, Classes, classes_among


def test_spellings_of_yes_and_no_are_one_class_each():
    labels = ["Yes", "yes ", "TRUE", "1.0", "1,0", "y", True, "No", "0", False, "", None]
    classes, codes = Classes.of().encode(labels)
    assert (classes.names, codes.tolist()) == (("No", "Yes"), [1] * 7 + [0] * 3 + [BLANK] * 2)


def test_minus_one_is_a_class():
    assert Classes.of().encode([-1, 1])[1].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("positive", "labels", "message"),
    [
        (None, ["spam"], "--positive"),
        (None, ["yes", "no", "maybe"], "'maybe' is not one of"),
        ("spam", ["yes"], "whether 'yes' means 'spam'"),
    ],
)
def test_a_doubtful_label_is_refused(positive, labels, message):
    with pytest.raises(AuctiveError, match=message):
        Classes.of(positive).encode(labels)


@pytest.mark.parametrize(("positive", "other"), [("no", "yes"), (2, 1), (False, True), ("x", "y")])
def test_a_yes_can_be_the_negative_class(positive, other):
    assert Classes.of(positive).encode([other, positive])[1].tolist() == [0, 1]


def test_a_third_word_beside_yes_and_no_is_a_slip_but_a_third_number_is_a_class():
    assert classes_among(["yes", "no", "yse"]) == ()
    assert classes_among(["0", "1", "2", "2.0", "NA"]) == ("0", "1", "2")


def test_labels_may_come_as_one_column_but_never_as_a_dicts_keys():
    for column in (np.array([["spam"], ["ham"]]), pd.DataFrame({"y": ["spam", "ham"]})):
        classes, codes = Classes.of("spam").encode(column)
        assert (classes.names, codes.tolist()) == (("ham", "spam"), [1, 0])
    with pytest.raises(AuctiveError, match="not a dict"):
        Classes.of().encode({1: 0, 0: 1})
    with pytest.raises(AuctiveError, match="one column"):
        Classes.of().encode(np.eye(2))
    with pytest.raises(AuctiveError, match="list of names"):
        Classes.of(classes="abc")
