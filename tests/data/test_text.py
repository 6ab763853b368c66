import re
import unicodedata
from collections import Counter
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auctive.data import text
from auctive.data.text import Words

WORDS = ["a", "Cat", "cats", "train", "training", "trainer", "ﬁne", "fine", "собаками", "собака"]
CELLS = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)


def slow_products(cells):
    """The inner products of the rows' features, which do not depend on the features' order."""
    rows = []
    for cell in cells:
        words = re.findall(r"\w+", unicodedata.normalize("NFKC", cell).lower())
        stems = [word[:5] for word in words]
        rows.append(Counter([*stems, *((w,) for w in words if len(w) > 5), *pairwise(stems)]))
    rows_with = Counter(feature for row in rows for feature in row)
    X = np.zeros((len(cells), len(rows_with)))
    for j, (feature, count) in enumerate(rows_with.items()):
        weight = (1 + np.log((1 + len(rows)) / (1 + count))) * (1 if type(feature) is str else 0.7)
        X[:, j] = [weight * (1 + np.log(row[feature])) if row[feature] else 0 for row in rows]
    squared = (X**2).sum(axis=1)
    X /= np.sqrt(squared + (np.median(squared[squared > 0]) / 4 if X.any() else 1))[:, None]
    return X @ X.T


def products(**columns):
    texts = pl.DataFrame(columns)
    X = Words(texts)(texts)
    return (X @ X.T).toarray()


@given(st.lists(CELLS, min_size=1, max_size=8))
def test_the_features_are_those_of_a_plain_count(cells):
    np.testing.assert_allclose(products(text=cells), slow_products(cells), atol=1e-5)


@pytest.mark.parametrize(
    "cells",
    [
        ["我喜欢这部电影", "他也喜欢电影", "今天天气很坏"],
        ["ฉันชอบแมวมาก", "แมวชอบปลา", "ไปโรงเรียน"],
        ["मुझे किताब पसंद है", "यह किताब नई", "कल बारिश हुई"],
        ["ring 07700900123", "call 07700900456", "see you at 7"],
    ],
)
def test_related_texts_are_closer_in_any_script(cells):
    first = products(text=cells)[0]
    assert first[1] > first[2] + 0.03


def test_a_word_counts_for_more_in_the_shorter_column():
    filler = " ".join(f"w{i}" for i in range(40))
    found = products(title=["cat", "cat", "dog"], body=["", filler, f"cat {filler}"])
    assert found[0, 1] > 1.8 * found[0, 2] > 0


def test_rows_get_the_same_features_in_any_company(monkeypatch):
    texts = pl.DataFrame({"text": [f"w{i % 7} w{i % 5} and w{i}" for i in range(300)]})
    monkeypatch.setattr(text, "CHARACTERS_TO_FIT", 3500)
    words = Words(texts)
    whole = words(texts).toarray()
    monkeypatch.setattr(text, "CHARACTERS_A_BLOCK", 1000)
    np.testing.assert_array_equal(words(texts).toarray(), whole)
    np.testing.assert_array_equal(words(texts[5:6]).toarray(), whole[5:6])
    assert words(texts[:0]).shape == (0, whole.shape[1])
    assert words(pl.DataFrame({"text": ["never seen"]})).nnz == 0
