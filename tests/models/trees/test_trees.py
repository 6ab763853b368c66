"""The tree kernels against slow, obvious twins."""

from itertools import combinations

import numpy as np
import pytest
from scipy.stats import entropy

from auctive.models.trees import C45, ADTree, RandomForest
from auctive.models.trees.cart import error_rates, weakest_links
from auctive.models.trees.grow import grow
from auctive.models.trees.splits import GAIN, GINI, Rule
from auctive.models.trees.tally import BLANK, Ranked, tally
from auctive.models.trees.tree import LEAF, MULTIWAY, NODE, SUBSET, THRESHOLD, Tree, Trees, divide
from tests.models.reference import mixed


def grown(values, arity, labels, rule):
    data = Ranked.of(values, arity, labels)
    return grow(data, np.ones(len(labels)), data.workspace(labels.max() + 1), rule)


def shared_out(sides, x, weights):
    """Each branch's weight for every row."""
    known = weights[~np.isnan(x)].sum()
    return [weights * np.where(np.isnan(x), weights[side].sum() / known, side) for side in sides]


def visits(tree, values, at, weights):
    """Every node, with the weight there of each training row."""
    yield at, weights
    node = tree.nodes[at]
    if node["kind"] != LEAF:
        x, codes = values[:, node["column"]], tree.codes[node["first_code"] :][: node["n_codes"]]
        if node["kind"] == THRESHOLD:
            sides = [x <= node["threshold"], x > node["threshold"]]
        elif node["kind"] == SUBSET:
            sides = [np.isin(x, codes), ~np.isin(x, codes) & (x >= 0)]
        else:
            sides = [x == code for code in codes]
        for b, part in enumerate(shared_out(sides, x, weights)):
            yield from visits(tree, values, node["first_child"] + b, part)


def splits(x, levels, binary):
    present = np.unique(x[~np.isnan(x)])
    if not levels:
        return [[x <= cut, x > cut] for cut in present[:-1]]
    if not binary:
        return [[x == value for value in present]]
    subsets = [subset for n in range(1, len(present)) for subset in combinations(present, n)]
    return [[np.isin(x, subset), ~np.isin(x, subset) & (x >= 0)] for subset in subsets]


def gini(counts):
    return counts.sum() - (counts**2).sum() / counts.sum()


def information(counts):
    return counts.sum() * entropy(counts)


@pytest.mark.parametrize("n_rows", [10, 700])
def test_tally(n_rows):
    values, arity, labels = mixed(0, 900, 3, blanks=0.1)
    data, rng = Ranked.of(values, arity, labels), np.random.default_rng(0)
    found, rows, weights = data.workspace(3), rng.permutation(900)[:n_rows], rng.random(n_rows)
    for j, x in enumerate(values[rows].T):
        count, present = tally(data, j, rows, weights, found), np.unique(x[~np.isnan(x)])
        np.testing.assert_array_equal(data.levels[data.starts[j] + found.ranks[:count]], present)
        expected = [np.bincount(labels[rows], weights * (x == value), 3) for value in present]
        np.testing.assert_allclose(found.weights[:count], expected)
        blank = np.bincount(labels[rows], weights * np.isnan(x), 3)
        np.testing.assert_allclose(found.sums[BLANK], blank)


@pytest.mark.parametrize(
    ("rule", "impurity", "n_classes", "blanks"),
    [(Rule(GINI, 2.0), gini, 2, 0), (Rule(GINI, 2.0), gini, 2, 0.15)]
    + [(Rule(GAIN, 1.0, 6), information, 3, blanks) for blanks in (0, 0.15)],
)
def test_every_split_is_the_best_of_all(rule, impurity, n_classes, blanks):
    values, arity, labels = mixed(1, 40, n_classes, blanks)
    tree = grown(values, arity, labels, rule)
    assert len(tree.nodes) > 6

    def left_over(parts):
        return sum(impurity(np.bincount(labels, part)) for part in parts)

    for at, weights in visits(tree, values, 0, np.ones(40)):
        node = tree.nodes[at]
        np.testing.assert_allclose(tree.totals[at], np.bincount(labels, weights))
        if node["kind"] == LEAF:
            continue
        least = np.inf
        for x, levels in zip(np.where(weights > 0, values.T, np.nan), arity, strict=True):
            ways = [way for way in splits(x, levels, impurity is gini) if way]
            if ways and impurity is information:
                # A random tree places its cut by the known rows alone.
                ways = [min(ways, key=lambda way: left_over([weights * side for side in way]))]
            least = min([least, *(left_over(shared_out(way, x, weights)) for way in ways)])
        children = tree.totals[node["first_child"] :][: node["n_children"]]
        assert sum(map(impurity, children)) == pytest.approx(least)


@pytest.mark.parametrize("rule", [Rule(GINI, 2.0), Rule(GAIN, 1.0, 2)])
def test_a_blank_blends_the_leaves(rule):
    values, arity, labels = mixed(2, 100, 3, blanks=0.2)
    tree = grown(values, arity, labels, rule)
    expected = sum(
        np.outer(weights, tree.totals[at] / tree.totals[at].sum())
        for at, weights in visits(tree, values, 0, np.ones(100))
        if tree.nodes[at]["kind"] == LEAF
    )
    np.testing.assert_allclose(Trees([tree]).predict(values), expected, atol=1e-12)


def test_blanks_among_very_many_branches_are_sampled_and_keep_their_weight():
    values = np.r_[np.arange(2000) // 2, np.full(1000, np.nan)][:, None]
    node = np.rec.array([(MULTIWAY, 0, 1, 1000, 0, 1000, 0, 0)], dtype=NODE)[0]
    rows, weights, stops = divide(node, np.arange(1000), values, np.arange(3000), np.ones(3000))
    assert len(rows) == stops[-1] < 110_000
    np.testing.assert_allclose(np.add.reduceat(weights, np.r_[0, stops[:-1]]), 3)
    np.testing.assert_allclose(np.bincount(rows, weights), 1, rtol=0.02)


def test_cart_sends_a_level_it_has_not_met_to_the_heavier_side():
    for heavier in (0, 1):
        labels = np.repeat([heavier, 1 - heavier], [9, 4])
        tree = grown(1.0 * labels[:, None], np.array([3]), labels, Rule(GINI, 2.0))
        assert Trees([tree]).predict(np.array([[2.0]]))[0, heavier] == 1


@pytest.mark.parametrize("blanks", [0, 0.15])
def test_each_alpha_gives_the_cheapest_subtree_and_its_errors(blanks):
    values, arity, labels = mixed(3, 400, 3, blanks)
    tree = grown(values[:250], arity, labels[:250], Rule(GINI, 2.0))
    lives, alphas = weakest_links(tree), np.geomspace(1.1e-4, 0.3, 25)

    def cheapest(at, alpha):
        """The cost and the leaves of the best pruning."""
        alone = (tree.totals[at].sum() - tree.totals[at].max()) / 250 + alpha, [at]
        if tree.nodes[at]["kind"] == LEAF:
            return alone
        left, right = (cheapest(tree.nodes[at]["first_child"] + b, alpha) for b in (0, 1))
        return min(alone, (left[0] + right[0], left[1] + right[1]))

    rates = error_rates(tree, values[250:], labels[250:], alphas)
    assert len(set(rates)) > 3
    for alpha, rate in zip(alphas, rates, strict=True):
        pruned = Tree(tree.nodes.copy(), tree.totals, tree.codes)
        pruned.nodes["kind"][lives <= alpha] = LEAF
        reached = [at for at, _ in visits(pruned, values[:250], 0, np.ones(250))]
        assert [at for at in reached if lives[at] <= alpha] == cheapest(0, alpha)[1]
        wrong = Trees([pruned]).predict(values[250:]).argmax(axis=1) != labels[250:]
        assert rate == pytest.approx(wrong.mean())


def test_c45_prunes_more_with_less_confidence_and_keeps_every_row():
    values, arity, labels = mixed(4, 500, blanks=0.1)
    sizes = []
    for confidence in (0.5, 0.01):
        (tree,) = C45(confidence).learn(values, arity, labels, 2).trees
        reached = dict(visits(tree, values, 0, np.ones(500)))
        for at, weights in reached.items():
            np.testing.assert_allclose(tree.totals[at], np.bincount(labels, weights), atol=1e-9)
        sizes.append(len(reached))
    assert sizes[0] > sizes[1] > 1


def test_a_tree_that_outgrows_its_first_arrays():
    labels = np.random.default_rng(0).permutation(50) % 2
    values = np.random.default_rng(1).integers(2, size=(50, 40)).astype(float)
    (tree,) = C45(0.5, min_leaf=1).learn(values, np.full(40, 14), labels, 2).trees
    assert len(tree.nodes) > 2 * 50 + 2 * 15
    assert (Trees([tree]).predict(values).argmax(axis=1) == labels).mean() > 0.9


def test_a_forest_keeps_drawing_until_a_column_gains():
    labels = np.arange(40) % 2
    X = np.c_[np.zeros((40, 30)), labels]
    assert RandomForest(max_features=1).fit(X, labels).predict_proba(X)[:, 1].tolist() == [*labels]


def test_adtree_takes_each_class_against_the_rest():
    values, arity, labels = mixed(5, 90, 3, blanks=0.1)
    alone = [ADTree().learn(values, arity, 1 * (labels == c), 2).predict(values) for c in range(3)]
    expected = np.array(alone)[:, :, 1].T
    found = ADTree().learn(values, arity, labels, 3).predict(values)
    np.testing.assert_allclose(found, expected / expected.sum(axis=1, keepdims=True))
