"""What a user would write without auctive: read a CSV, fit a forest to its labels, rank the rows.

It is the baseline of `benchmarks interfaces`, both imported and as a process.
"""

import sys

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import OneHotEncoder


def encoder(frame: pd.DataFrame):
    kinds = [name for name in frame if name.startswith("kind")]
    texts = [(TfidfVectorizer(), name) for name in frame if name.startswith("text")]
    one_hot = OneHotEncoder(handle_unknown="ignore")
    return make_column_transformer((one_hot, kinds), *texts, remainder="passthrough")


def forest() -> RandomForestClassifier:
    return RandomForestClassifier(100, random_state=0)


if __name__ == "__main__":
    rows = pd.read_csv(sys.argv[1])
    labels = rows.pop("label")
    X, known = encoder(rows).fit_transform(rows), np.flatnonzero(labels.notna())
    scores = forest().fit(X[known], labels[known]).predict_proba(X)[:, 1]
    rows.assign(score=scores).sort_values("score", ascending=False).to_csv(sys.argv[2])
