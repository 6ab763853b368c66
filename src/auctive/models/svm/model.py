"""The SVM as a scikit-learn classifier."""

from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from auctive.arrays import Floats, Ints
from auctive.data.table import Table
from auctive.errors import AuctiveError, unknown
from auctive.models.classifier import TableClassifier
from auctive.models.fit import Labelled, Predictor
from auctive.models.svm.machines import Machines
from auctive.models.svm.trainer import Settings, SVMTrainer

SCALINGS = ("standard", "minmax")


class SVM(TableClassifier):
    """A support vector machine with an RBF kernel, and Platt's sigmoid for its probabilities.

    The AUC study's "C = 10m, γ = 0.1" is `SVM(C=10, per_label=True, gamma=0.1, scaling="minmax")`.

    Parameters
    ----------
    C
        The bound on each dual weight.
    per_label
        Whether `C` is multiplied by the number of labels.
    gamma
        The kernel is exp(−γ |a − b|²). The default is one over the features' total variance.
    scaling
        "standard" is the encoding that any classifier gets, fitted to the whole pool. "minmax" is
        Weka's, fitted to the labelled rows: one-hot categories, and numbers from 0 to 1.
    """

    def __init__(
        self,
        C: float = 1.0,
        per_label: bool = False,
        gamma: float | None = None,
        scaling: str = "standard",
    ) -> None:
        self.C = C
        self.per_label = per_label
        self.gamma = gamma
        self.scaling = scaling

    def trainer(self, pool: Table) -> SVMTrainer:
        for name, value in {"C": self.C, "gamma": 1 if self.gamma is None else self.gamma}.items():
            if not isinstance(value, Real) or not 0 < float(value) < np.inf:
                raise AuctiveError(f"The SVM's {name} must be a number above 0, not {value!r}.")
        if self.scaling not in SCALINGS:
            raise unknown("scaling", self.scaling, SCALINGS)
        settings = Settings(self.C, self.per_label, self.gamma, self.scaling == "minmax")
        return SVMTrainer(self, pool, settings)

    def train(self, table: Table, labels: Ints, n_classes: int) -> Predictor:
        if n_classes < 2:
            raise AuctiveError("An SVM needs two classes or more, but y holds only one class.")
        everything = Labelled(np.arange(len(table)), labels, np.arange(n_classes))
        return self.trainer(table).fit(everything).predictor

    def outputs(self, X: Any) -> Floats:
        """What `SVC` calls `decision_function`: above 0 for the second of two `classes_`.

        More classes have a column each. `predict` follows the probabilities instead, since the
        sigmoid need not cross ½ at 0.
        """
        check_is_fitted(self)
        assert isinstance(self.predictor_, Machines)
        outputs = self.predictor_.outputs(self._table_to_score(X))
        if len(outputs) > 1:
            return outputs[self._codes].T
        return outputs[0] if self._codes[1] else -outputs[0]
