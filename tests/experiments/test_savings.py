import numpy as np
import pytest

from auctive.experiments.results import Curves
from auctive.experiments.savings import Standings
from auctive.experiments.simulation import verdict

SIZES = (10, 50, 100, 150, 200)
PEER = [0.6, 0.7, 0.8, 0.8, 0.8]


def curves(name="table", sizes=SIZES, **by_method):
    auc = np.array(list(by_method.values()))[:, None, :]
    return Curves(name, tuple(by_method), sizes, np.array([0]), auc)


def test_standings_against_the_best_peer():
    paired = [
        curves("won", ours=[0.6, 0.9, 0.9, 0.9, 0.9], weak=[0.5] * 5, good=PEER),
        curves("tied", ours=PEER, weak=[0.5] * 5, good=PEER),
        # A small pool runs out, and its last AUC carries on.
        curves("lost", SIZES[:3], ours=[0.5, 0.6, 0.7], weak=[0.5] * 3, good=PEER[:3]),
    ]
    standings = Standings.of(paired, ["weak", "good"])
    assert standings.peer == "good"
    assert standings.savings("ours") == pytest.approx([100 / (10 + 40 * 2 / 3), 1, 0])
    assert standings.interval("ours") == pytest.approx([0, 100 / (10 + 40 * 2 / 3)])
    row = next(row for row in standings.grid().rows if row[0] == "ours")
    assert (row[2], row[3], *row[5:]) == ("100", "1.00", "1.00", "1 of 3", "0.1000 (lost)")


@pytest.mark.parametrize(
    ("ours", "words"),
    [
        ([0.6, 0.8, 0.9, 0.9, 0.9], "50 labels saved (2.0 times fewer)"),
        ([0.6, 0.7, 0.805, 0.9, 0.9], "no saving to speak of; it reaches AUC 0.800 with 98"),
        ([0.6, 0.6, 0.7, 0.8, 0.9], "no saving; it reaches AUC 0.800 with 150 labels, against 100"),
        ([0.6, 0.6, 0.7, 0.7, 0.7], "no saving. It does not reach AUC 0.800 within 200 labels"),
        ([0.5, 0.5, 0.81, 0.81, 0.81], "Over the whole curve it is behind, in 1 of 1 run"),
    ],
)
def test_a_simulation_says_when_there_is_no_saving(ours, words):
    assert words in verdict(curves(ours=ours, peer=PEER), "peer", "the peer")
