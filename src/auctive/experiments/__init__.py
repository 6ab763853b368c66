"""Simulations on labelled data, their statistics and their reports."""

from auctive.experiments.comparing import compare
from auctive.experiments.comparison import Comparison
from auctive.experiments.datasets import Dataset

__all__ = ["Comparison", "Dataset", "compare"]
