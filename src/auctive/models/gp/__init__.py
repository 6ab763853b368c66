"""The default model: Gaussian processes on several views of the pool, weighed by evidence."""

from auctive.models.gp.classifier import AutoClassifier

__all__ = ["AutoClassifier"]
