import numpy as np
from sklearn.linear_model import LogisticRegression

from auctive.models.logistic import RidgeLogistic
from tests.models.reference import mixed


def standardised(values, arity):
    columns = []
    for column, levels in zip(values.T, arity, strict=True):
        known = column[~np.isnan(column)]
        fill = np.bincount(known.astype(int)).argmax() if levels else known.mean()
        column = np.nan_to_num(column, nan=fill)
        columns += [column == v for v in range(int(levels == 2), levels)] if levels else [column]
    X = np.array(columns, dtype=float).T
    X = X[:, X.std(axis=0) > 0]
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


def test_the_ridge_acts_on_filled_standardised_columns():
    values, arity, labels = mixed(0, blanks=0.1)
    X = standardised(values, arity)
    expected = LogisticRegression(C=1 / 6, tol=1e-10).fit(X, labels).predict_proba(X)
    found = RidgeLogistic(ridge=3).learn(values, arity, labels, 2).predict(values)
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_three_classes_reach_the_maximum_likelihood():
    values, arity, labels = mixed(1, 600, 3, blanks=0.1)
    X = standardised(values, arity)
    expected = LogisticRegression(C=1e8, tol=1e-10, max_iter=999).fit(X, labels).predict_proba(X)
    found = RidgeLogistic().learn(values, arity, labels, 3).predict(values)
    np.testing.assert_allclose(found, expected, atol=1e-4)
