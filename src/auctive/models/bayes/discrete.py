"""Naive Bayes on discretised numbers: Weka's two forms and Khiops's twelve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import softmax

from auctive.arrays import Floats, Ints
from auctive.models.attributes import AttributeClassifier, AttributePredictor
from auctive.models.bayes.selection import select
from auctive.models.counts import Counts, add_up, filled
from auctive.models.options import chosen, generator, whole
from auctive.models.partitions.cuts import equal_frequency, equal_width, mdl
from auctive.models.partitions.modl import MODL
from auctive.models.partitions.parts import (
    Groups,
    Intervals,
    Partition,
    partition,
    recode,
    recoded_arity,
)


@dataclass(frozen=True, eq=False)
class PartsModel(AttributePredictor):
    """A prior, and the evidence of the part that each cell is in."""

    partitions: Sequence[Partition | None]
    arity: Ints
    log_prior: Floats
    evidence: Floats
    """By cell and class."""
    fills: Floats | None = None
    """The part that stands for a blank in each column; without it, blanks are skipped."""
    shrinkage: float = 0.0
    """The share of the probability that is spread evenly."""
    weights: Floats | None = None
    """Each column's weight, which `evidence` already includes."""

    def predict(self, values: Floats) -> Floats:
        codes = recode(self.partitions, values)
        if self.fills is not None:
            codes = filled(codes, self.arity, self.fills)
        p = softmax(self.log_prior + add_up(codes, self.arity, self.evidence), axis=1)
        return (1 - self.shrinkage) * p + self.shrinkage / len(self.log_prior)


class MDLNaiveBayes(AttributeClassifier):
    """Weka's naive Bayes with supervised discretisation. Blanks are skipped."""

    def learn(self, values: Floats, arity: Ints, labels: Ints, n_classes: int) -> PartsModel:
        partitions, counts = _mdl_counts(values, arity, labels, n_classes)
        return PartsModel(partitions, counts.arity, counts.log_prior(1), counts.log_likelihoods(1))


class BayesNet(AttributeClassifier):
    """Weka's BayesNet with its defaults, under which the class is each node's only parent."""

    def learn(self, values: Floats, arity: Ints, labels: Ints, n_classes: int) -> PartsModel:
        partitions, counts = _mdl_counts(values, arity, labels, n_classes)
        modes, cells = counts.modes(), counts.cells.copy()
        cells[counts.starts + modes] += counts.sizes - counts.known()
        evidence = replace(counts, cells=cells).log_likelihoods(0.5)
        return PartsModel(partitions, counts.arity, counts.log_prior(0.5), evidence, 1.0 * modes)


class PartitionedNaiveBayes(AttributeClassifier):
    """Khiops's naive Bayes and selective naive Bayes.

    `numbers` is "modl", "width" or "frequency", the last two with `n_bins` intervals. `categories`
    is "modl", or "basic" for a group a value. With `selective`, each column gets a weight from 0
    to 1, by a search whose order `random_state` sets.
    """

    def __init__(
        self,
        numbers: str = "modl",
        categories: str = "modl",
        selective: bool = True,
        n_bins: int = 10,
        random_state: Any = 0,
    ) -> None:
        self.numbers = numbers
        self.categories = categories
        self.selective = selective
        self.n_bins = n_bins
        self.random_state = random_state

    def learn(self, values: Floats, arity: Ints, labels: Ints, n_classes: int) -> PartsModel:
        modl, n_bins = MODL(labels, n_classes, len(arity)), whole("n_bins", self.n_bins, 1)
        discretisers = {
            "modl": modl.intervals,
            "width": lambda column: _blanks_apart(equal_width(column, n_bins)),
            "frequency": lambda column: _blanks_apart(equal_frequency(column, n_bins)),
        }
        partitions = partition(
            values,
            arity,
            chosen("numbers", self.numbers, discretisers),
            chosen("categories", self.categories, {"modl": modl.groups, "basic": _group_a_value}),
        )
        codes = recode(partitions, values)
        counts = Counts.of(codes, recoded_arity(partitions, arity), labels, n_classes)
        if not self.selective:
            return weighted_model(partitions, counts, np.ones(len(arity)))
        shapes = np.array([found.cost for found in partitions if found is not None])
        weights = select(
            codes, labels, counts, _evidence(counts), shapes, generator(self.random_state)
        )
        return weighted_model(partitions, counts, weights)


def weighted_model(
    partitions: Sequence[Partition | None], counts: Counts, weights: Floats
) -> PartsModel:
    """Khiops's predictor, given the parts and the columns' weights."""
    return PartsModel(
        partitions,
        counts.arity,
        counts.log_prior(0),
        weights[counts.columns, None] * _evidence(counts),
        shrinkage=0.5 / (counts.sizes.sum() + 1.5),
        weights=weights,
    )


def _evidence(counts: Counts) -> Floats:
    """An empty part tells nothing; smoothing alone would make it speak for the rarest class."""
    seen = counts.cells.any(axis=1, keepdims=True)
    return seen * counts.log_likelihoods(1 / (counts.sizes.sum() + 1))


def _mdl_counts(
    values: Floats, arity: Ints, labels: Ints, n_classes: int
) -> tuple[list[Partition | None], Counts]:
    partitions = partition(values, arity, partial(mdl, labels=labels, n_classes=n_classes))
    codes = recode(partitions, values)
    return partitions, Counts.of(codes, recoded_arity(partitions, arity), labels, n_classes)


def _blanks_apart(intervals: Intervals) -> Intervals:
    return replace(intervals, blank=len(intervals))


def _group_a_value(column: Floats, levels: int) -> Groups:
    return Groups(np.arange(levels + 2.0))
