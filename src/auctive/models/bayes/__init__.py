"""The naive Bayes family."""

from auctive.models.bayes.discrete import BayesNet, MDLNaiveBayes, PartitionedNaiveBayes
from auctive.models.bayes.gaussian import NaiveBayes

__all__ = ["BayesNet", "MDLNaiveBayes", "NaiveBayes", "PartitionedNaiveBayes"]
