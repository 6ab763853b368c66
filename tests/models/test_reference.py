"""Each learner against the outputs of the program that it follows."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from auctive import make_model
from tests.models.reference import CASES, DATASETS, ours, part, theirs

pytestmark = pytest.mark.usefixtures("shared")

# Here tests tie exactly, and rounding decides which one Weka takes.
TIED = [("vote", 4), ("vote", 16)]
# In the other cases the classes can be separated, so the result depends on the optimiser.
INSEPARABLE = [("diabetes", 64)] + [(dataset, 256) for dataset in DATASETS]


@pytest.mark.parametrize(
    ("name", "learner", "cases", "tolerance"),
    [
        ("naive-bayes", "naive_bayes", CASES, 1e-11),
        ("naive-bayes-mdl", "naive_bayes_mdl", CASES, 1e-14),
        ("bayes-net", "bayes_net", CASES, 1e-14),
        ("vfi", "vfi", CASES, 1e-14),
        ("vfi-unweighted", "vfi_unweighted", CASES, 1e-14),
        ("c45", "j48", CASES, 1e-14),
        ("adtree", "adtree", [case for case in CASES if case not in TIED], 1e-14),
        ("logistic", "logistic", INSEPARABLE, 3e-5),
    ],
)
def test_row_by_row(name, learner, cases, tolerance):
    for case in cases:
        found = ours(make_model(name), *case)
        np.testing.assert_allclose(found, theirs(learner, *case), 0, tolerance, err_msg=str(case))


@pytest.mark.parametrize(
    ("name", "learner", "least_size"),
    [
        ("forest-10", "random_forest_10", 4),
        ("forest-40", "random_forest_40", 4),
        ("cart", "simple_cart", 16),
        ("snb-modl-modl", "khiops_snb", 4),
    ],
)
def test_the_peer_looks_like_one_more_seed(name, learner, least_size):
    cases = [case for case in CASES if case[1] >= least_size]
    truths = [part(dataset, "test")[1] for dataset, _ in cases]
    seeded = [[ours(make_model(name, random_state=s), *case) for case in cases] for s in range(10)]
    runs = np.array([*seeded, [theirs(learner, *case) for case in cases]])

    aucs = np.array([np.mean(list(map(roc_auc_score, truths, run))) for run in runs])
    assert abs(aucs[-1] - aucs[:-1].mean()) < 3 * aucs[:-1].std(ddof=1)

    if "forest" in name:
        # Row by row too, the peer is hardly further from our seeds than they are from each other.
        apart = np.abs(runs[:, None] - runs[None, :-1]).mean(axis=(2, 3)).sum(axis=1)
        assert apart[-1] / 10 < 1.15 * apart[:-1].mean() / 9


@pytest.mark.parametrize(("dataset", "size"), [case for case in CASES if case[1] > 4])
def test_some_folds_give_wekas_very_tree(dataset, size):
    found = (ours(make_model("cart", random_state=seed), dataset, size) for seed in range(40))
    assert any(np.allclose(p, theirs("simple_cart", dataset, size), 0, 1e-12) for p in found)
