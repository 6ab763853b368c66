"""The support vector machine."""

from auctive.models.svm.model import SVM

__all__ = ["SVM"]
