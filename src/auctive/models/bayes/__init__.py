"""The naive Bayes family."""

from auctive.models.bayes.gaussian import NaiveBayes

__all__ = ["NaiveBayes"]
