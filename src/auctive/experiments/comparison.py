"""A finished comparison: its runs, and every statistic of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from auctive.arrays import Floats, Ints
from auctive.experiments import statistics
from auctive.experiments.protocols import Protocol, score
from auctive.experiments.ranks import Ranking
from auctive.experiments.results import Curves, Results
from auctive.experiments.statistics import Utilisation


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` returns. Its arrays are by data set and method unless they say otherwise."""

    results: Results
    protocol: Protocol
    baselines: Mapping[str, str]
    """For each method that has one, the method that gives the same model random labels."""

    @property
    def curves(self) -> pl.DataFrame:
        """Test AUC, with a row for each run and label count."""
        return self.results.curves

    @property
    def failures(self) -> pl.DataFrame:
        """The runs that raised an error, each with its message and traceback."""
        return self.results.failures

    @cached_property
    def summary(self) -> pl.DataFrame:
        """The statistics, with a row for each data set and method."""
        places = np.ndindex(len(self.datasets), len(self.methods))
        return pl.DataFrame([self._summed_up(*place) for place in places], infer_schema_length=None)

    def save(self, folder: str | Path) -> Path:
        """Write the results, figures, tables and report in a folder; return the report's path."""
        from auctive.experiments.report.folder import write

        return write(self, Path(folder))

    def __repr__(self) -> str:
        from auctive.experiments.report.tables import overview

        return overview(self).markdown() if self.datasets else "No trial was run by every method."

    @property
    def datasets(self) -> list[str]:
        return [curves.dataset for curves in self.results.paired]

    @property
    def methods(self) -> tuple[str, ...]:
        return self.results.paired[0].methods if self.datasets else ()

    @cached_property
    def scores(self) -> Floats:
        """Mean AUC, or ALC under the few-labels protocol."""
        return np.array([by_fold.mean(axis=1) for by_fold in self._scores_by_fold])

    @cached_property
    def half_widths(self) -> Floats:
        """Of the scores' 95% intervals."""
        return np.array([statistics.half_width(each, axis=1) for each in self._scores_by_fold])

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.methods, self.scores)

    @cached_property
    def verdicts(self) -> Floats:
        """By data set, method and rival: the level at which the method is better, or worse."""
        return np.array([statistics.significance(each.by_fold) for each in self.results.paired])

    @cached_property
    def rank_ranges(self) -> Ints:
        """The best rank and the worst, on a last axis."""
        return np.array([statistics.rank_ranges(verdicts) for verdicts in self.verdicts])

    @cached_property
    def rank_wins(self) -> Floats:
        """By method, summed over the data sets."""
        return np.sum([statistics.rank_wins(ranges) for ranges in self.rank_ranges], axis=0)

    @cached_property
    def utilisation(self) -> dict[str, list[Utilisation]]:
        """For each method with a baseline, by data set."""
        return {
            method: [statistics.utilisation(c.sizes, c[method], c[random]) for c in self._paired]
            for method, random in self._against_random.items()
        }

    @cached_property
    def areas(self) -> dict[str, Floats]:
        """The area above Random of each method with a baseline, by data set."""
        return {
            method: np.array([_areas(c, method, random).mean() for c in self._paired])
            for method, random in self._against_random.items()
        }

    def area_half_widths(self, method: str) -> Floats:
        by_fold = [_areas(curves, method, self.baselines[method]) for curves in self._paired]
        return np.array([statistics.half_width(areas) for areas in by_fold])

    @property
    def _paired(self) -> list[Curves]:
        return self.results.paired

    @cached_property
    def _against_random(self) -> dict[str, str]:
        return {m: self.baselines[m] for m in self.methods if self.baselines.get(m) in self.methods}

    @cached_property
    def _scores_by_fold(self) -> list[Floats]:
        return [score(self.protocol, curves.sizes, curves.by_fold) for curves in self._paired]

    def _summed_up(self, at: int, of: int) -> dict[str, Any]:
        curves, method = self._paired[at], self.methods[of]
        mean, half = self.scores[at, of], self.half_widths[at, of]
        use = self.utilisation[method][at] if method in self.utilisation else None
        return {
            "dataset": curves.dataset,
            "method": method,
            "runs": len(curves.folds),
            "score": mean,
            "low": mean - half,
            "high": mean + half,
            "final_auc": curves[method][-1],
            "best_rank": self.rank_ranges[at, of, 0],
            "worst_rank": self.rank_ranges[at, of, 1],
            "area_above_random": use and self.areas[method][at],
            "labels_to_target": use and use.labels,
            "utilisation": use and use.ratio,
            "reached_target": use and use.reached,
        }


def _areas(curves: Curves, method: str, random: str) -> Floats:
    pairs = zip(*curves.only([method, random]).by_fold, strict=True)
    return np.array([statistics.area_above(curves.sizes, *pair) for pair in pairs])
