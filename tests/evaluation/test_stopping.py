import numpy as np
import pytest
from scipy.stats import hypergeom

from auctive.evaluation import stopping
from benchmarks.stopping import gaps, made_up_orders, our_stop, their_stop

NO_RUN = stopping.Run(np.empty(0), np.empty(0))


@pytest.mark.parametrize("target", [0.5, 0.8, 0.9, 0.95, 0.99])
def test_too_many_is_the_least_count_that_misses_the_target(target):
    for found in range(1, 300):
        missed = stopping.too_many(found, target)
        assert found / (found + missed) < target <= found / (found + missed - 1)


def test_without_an_edge_the_risk_sums_hypergeometric_chances(monkeypatch):
    monkeypatch.setattr(stopping, "MOST_EDGE", 1)
    p = hypergeom.pmf(0, 800, stopping.too_many(60, 0.95), 500)
    risk = stopping.risks(60, 800, 1000, NO_RUN, 0.95, share=0)[500]
    assert risk == pytest.approx(sum(p ** (left / 4) for left in range(4, 200)))


def test_looking_after_every_row_of_a_useless_ranking_seldom_stops_short():
    short = []
    for labels in made_up_orders(hidden=1.0, seeds=400):
        n = len(labels)
        for found, (start, end) in enumerate(gaps(labels), 1):
            if found > 0.7 * labels.sum() or end - start > 100:
                risks = stopping.risks(found, n - start, n, NO_RUN, 0.95, share=0)
                if risks[end - start] <= 0.05:
                    break
        short.append(found < 0.95 * labels.sum())
    assert 0 < np.mean(short) <= 0.05


def test_a_good_ranking_stops_sooner_than_by_the_hypergeometric_rule():
    labels = (np.arange(1500) < 120) & (np.arange(1500) % 2 == 0)
    assert 120 < our_stop(labels * 1) < their_stop(labels * 1)


def test_the_benchmarks_hypergeometric_rule_is_the_one_that_tries_every_window():
    def slow(labels):
        for read in range(1, len(labels)):
            starts = np.arange(read)
            inside = labels[:read][::-1].cumsum()[::-1]
            urn = inside + stopping.too_many(inside[0], 0.95)
            if hypergeom.cdf(inside, len(labels) - starts, urn, read - starts).min() < 0.05:
                return read
        return len(labels)

    for seed in range(3):
        labels = (np.random.default_rng(seed).random(150) < np.exp(-np.arange(150) / 25)) * 1
        assert their_stop(labels) == slow(labels)
