"""What people use today: margin or random sampling on scikit-learn's classifiers.

These share nothing with our own models and features, so that changing ours never moves them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import sklearn
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from auctive.arrays import Floats, Ints
from auctive.data.table import Table
from auctive.errors import unknown

MOST_LEVELS = 200
MOST_WORDS = 2000


@dataclass(frozen=True)
class Peer:
    name: str
    classifier: Any
    margin: bool = True

    def start(self, pool: Table, n_classes: int, seed: int) -> "PeerLearner":
        return PeerLearner(self, pool, n_classes, seed)

    def identity(self) -> Any:
        return repr(self), sklearn.__version__


FOREST_MARGIN = Peer("forest, margin", RandomForestClassifier(100))
FOREST_RANDOM = Peer("forest, random", RandomForestClassifier(100), margin=False)
PEERS = (
    FOREST_MARGIN,
    Peer("extra trees, margin", ExtraTreesClassifier(100)),
    Peer("logistic, margin", LogisticRegression(max_iter=1000)),
    Peer("RBF SVM, margin", SVC()),
    FOREST_RANDOM,
)
PEER_NAMES = {peer.name.lower().replace(",", "").replace(" ", "-"): peer for peer in PEERS}


def peers_named(names: Iterable[str]) -> list[Peer]:
    """The peers of these names, or every one for `all`."""
    chosen = dict.fromkeys(PEER_NAMES if "all" in (names := list(names)) else names)
    for name in chosen.keys() - PEER_NAMES:
        raise unknown("peer", name, [*PEER_NAMES, "all"])
    return [PEER_NAMES[name] for name in chosen]


class PlainFeatures:
    """One-hot, median-filled and standardised, with TF-IDF for any text."""

    def __init__(self, pool: Table) -> None:
        coded = pool.schema.arity > 0
        one_hot = OneHotEncoder(
            handle_unknown="ignore", sparse_output=False, max_categories=MOST_LEVELS
        )
        fill = SimpleImputer(strategy="median", keep_empty_features=True)
        columns = make_column_transformer((fill, ~coded), (one_hot, coded))
        self._values = make_pipeline(columns, StandardScaler())
        self._words = TfidfVectorizer(max_features=MOST_WORDS)
        if pool.values.size:
            self._values.fit(pool.values)
        if pool.texts is not None:
            self._words.fit(map(" ".join, pool.texts.iter_rows()))

    def __call__(self, table: Table) -> Any:
        if table.sparse is not None:
            return table.sparse
        parts = [self._values.transform(table.values)] if table.values.size else []
        if table.texts is not None:
            parts.append(self._words.transform(map(" ".join, table.texts.iter_rows())).toarray())
        return np.hstack(parts)


class PeerLearner:
    def __init__(self, peer: Peer, pool: Table, n_classes: int, seed: int) -> None:
        self._margin, self._n_classes = peer.margin, n_classes
        self._features = PlainFeatures(pool)
        self._X = self._features(pool)
        self._labels = np.full(len(pool), -1)
        self._model = sklearn.clone(peer.classifier).set_params(random_state=seed)
        self._rng = np.random.default_rng(seed)
        self._fitted = False
        self._scored: tuple[Table, Any] | None = None

    def tell(self, rows: Ints, labels: Ints) -> None:
        self._labels[rows] = labels
        known = np.flatnonzero(self._labels >= 0)
        self._fitted = len(set(self._labels[known])) > 1
        if self._fitted:
            self._model.fit(self._X[known], self._labels[known])

    def ask(self, n: int) -> Ints:
        rows = self._rng.permutation(np.flatnonzero(self._labels < 0))
        if self._margin and self._fitted:
            second, first = np.sort(self._by_class(self._X[rows]), axis=1).T[-2:]
            rows = rows[np.argsort(first - second, kind="stable")]
        return rows[:n]

    def scores(self, X: Table) -> Floats:
        if self._scored is None or self._scored[0] is not X:
            self._scored = X, self._features(X)
        by_class = np.zeros((len(X), self._n_classes))
        by_class[:, self._model.classes_] = self._by_class(self._scored[1])
        return by_class[:, 1] if by_class.shape[1] == 2 else by_class

    def _by_class(self, X: Any) -> Floats:
        if not isinstance(self._model, SVC):
            return self._model.predict_proba(X)
        values = self._model.decision_function(X)
        return values if values.ndim == 2 else np.c_[-values, values]
