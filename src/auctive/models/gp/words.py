"""The default model's views of text and of sparse matrices, and its guesses about them."""

import numpy as np
from sklearn.utils.extmath import row_norms

from auctive.data.features import Features
from auctive.models.gp.kernels import Kernel, Points, Term

WORDS = (
    Kernel("words", (Term("words", "linear", 4),)),
    Kernel("words, sharp", (Term("words", "linear", 20),)),
)


class WordViews:
    def __init__(self, some: Features) -> None:
        """`some` is a sample of the pool, in random order."""
        self._scale = np.float32(1 / np.sqrt(row_norms(some.words, squared=True).mean() or 1))

    def __call__(self, features: Features) -> Points:
        assert features.words is not None
        return {"words": features.words.astype(np.float32) * self._scale}

    def kernels(self, dense: list[Kernel]) -> list[Kernel]:
        """The kernels for the words alone, and beside those for the table's other columns."""
        return [*WORDS, *(kernel.plus(*WORDS[0].terms) for kernel in dense)]
