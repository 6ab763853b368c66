"""Where each method stands on the yardstick, against the best of the peers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from auctive.arrays import Floats
from auctive.experiments.report.grid import Grid, number
from auctive.experiments.results import Curves
from auctive.experiments.yardstick import labels_to_reach, mean_auc, on_sizes, peer_target, saving

RESAMPLES = 2000


@dataclass(frozen=True, eq=False)
class Standings:
    sizes: tuple[int, ...]
    datasets: list[str]
    curves: dict[str, Floats]
    """Each method's mean curves, by data set and size."""
    peer: str
    """The peer with the highest mean AUC."""

    @classmethod
    def of(cls, paired: Sequence[Curves], peers: Collection[str]) -> "Standings":
        sizes = max((each.sizes for each in paired), key=lambda sizes: sizes[-1])
        curves = {
            method: np.array([on_sizes(each.sizes, each[method], sizes) for each in paired])
            for method in paired[0].methods
        }
        peer = max(peers, key=lambda name: mean_auc(sizes, curves[name]).mean())
        return cls(sizes, [each.dataset for each in paired], curves, peer)

    def mean_aucs(self, method: str) -> Floats:
        return mean_auc(self.sizes, self.curves[method])

    def gains(self, method: str) -> Floats:
        return self.mean_aucs(method) - self.mean_aucs(self.peer)

    def labels_needed(self, method: str) -> float:
        target = peer_target(self.curves[self.peer].mean(axis=0))
        return labels_to_reach(self.sizes, self.curves[method].mean(axis=0), target)

    def saving(self, method: str) -> float:
        return self.labels_needed(self.peer) / self.labels_needed(method)

    def savings(self, method: str) -> Floats:
        """Each data set's own."""
        return self._savings(self.curves[method], self.curves[self.peer])

    def interval(self, method: str, level: float = 0.95) -> Floats:
        """A percentile bootstrap interval of the saving, from resampling the data sets."""
        n = len(self.datasets)
        weights = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), RESAMPLES) / n
        savings = self._savings(weights @ self.curves[method], weights @ self.curves[self.peer])
        return np.quantile(savings, [(1 - level) / 2, (1 + level) / 2], method="nearest")

    def _savings(self, ours: Floats, peer: Floats) -> Floats:
        return np.array([saving(self.sizes, *pair) for pair in zip(ours, peer, strict=True)])

    def grid(self) -> Grid:
        header = ["Method", "Mean AUC", "Labels to the target", "Saving", "95% interval"]
        header += ["Median table's", "Tables won", "Worst loss"]
        order = sorted(self.curves, key=lambda method: -self.mean_aucs(method).mean())
        note = (
            f"The target is the final AUC of the best peer ({self.peer}), on curves averaged over "
            "the data sets. A saving is the labels that the peer needs to reach it over those that "
            "the method needs; “none” means that it never does. The interval resamples data sets."
        )
        return Grid("Labels saved", header, [self._row(method) for method in order], note)

    def _row(self, method: str) -> list[str]:
        needed, gains = self.labels_needed(method), self.gains(method)
        labels = f"{needed:.0f}" if np.isfinite(needed) else f"over {self.sizes[-1]}"
        level = number(self.mean_aucs(method).mean(), 4)
        if method == self.peer:
            return [f"{method} (best peer)", level, labels, "1", "", "1", "", ""]
        worst = gains.argmin()
        return [
            method,
            level,
            labels,
            times(self.saving(method)),
            " to ".join(dict.fromkeys(map(times, self.interval(method)))) if len(gains) > 1 else "",
            times(float(np.median(self.savings(method)))),
            f"{(gains > 0).sum()} of {len(gains)}",
            f"{number(-gains[worst], 4)} ({self.datasets[worst]})" if gains[worst] < 0 else "none",
        ]


def times(saving: float) -> str:
    return f"{saving:.2f}" if saving else "none"
