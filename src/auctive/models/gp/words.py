"""The default model's views of text and of sparse matrices, and its guesses about them.

words       the rows by direction, each as long as it is known: an empty row is 0
typical     their part along the pool's mean, which a kernel takes off to centre them
topics      the leading components of the words, which link rows that share no word
unsaid      what is missing from a row's length
meaning     sentence embeddings, where they are asked for
columns     a user's sparse matrix with every column on one scale, in case it is not of words
"""

from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd, row_norms

from auctive.arrays import Floats, smallest
from auctive.data.embeddings import Embedder
from auctive.data.table import Table
from auctive.data.text import doubt, rescaled, shrunk
from auctive.models.gp.kernels import Kernel, Points, Term

TOPICS, WORDS_IN_TOPICS = 48, 20_000
TOPIC_SHARE, MEANING_SHARE = 0.3, 0.3
ROWS_TO_CENTRE_MEANING = 500
RARE, UNCOMMON = -2.0, -1.6
"""Probits of a typical row, about 2% and 5%."""


class WordViews:
    def __init__(self, some: Table, words: "sparse.csr_array", embedder: Embedder | None) -> None:
        """`some` is a sample of the pool in random order, and `words` its sparse features."""
        self._embedder = embedder
        self._doubt, self._column_scales = None, np.empty(0)
        if some.sparse is not None:
            self._column_scales = _column_scales(words).astype(np.float64)
            self._doubt = doubt(words)
            words = shrunk(words, self._doubt)
        self._mean = _unit(words.sum(axis=0)[None])[0]
        self._in_topics = smallest(-np.bincount(words.indices), WORDS_IN_TOPICS)
        self._topics = _topics(words[:, self._in_topics], self._mean[self._in_topics])
        if embedder is not None and some.texts is not None:
            self._mean_meaning = embedder(some.texts[:ROWS_TO_CENTRE_MEANING]).mean(axis=0)

    def __call__(self, table: Table, words: "sparse.csr_array") -> Points:
        points: Points = {}
        if self._doubt is not None:
            cells = (words.data * self._column_scales[words.indices]).clip(-10, 10)
            points["columns"] = sparse.csr_array(
                (cells.astype(np.float32), words.indices, words.indptr), words.shape
            )
            words = shrunk(words, self._doubt)
        known, typical = row_norms(words)[:, None], (words @ self._mean)[:, None]
        # Back to its length once centred, so that no row is likelier merely for being unusual.
        stretch = known / np.sqrt(np.maximum(known**2 - typical**2, known**2 / 10 + 1e-12))
        points["words"], points["typical"] = rescaled(words, stretch[:, 0]), typical * stretch
        points["topics"] = known * _unit(words[:, self._in_topics] @ self._topics)
        points["unsaid"] = np.sqrt(np.maximum(1 - known**2, 0))
        if self._embedder is not None and table.texts is not None:
            points["meaning"] = known * _unit(self._embedder(table.texts) - self._mean_meaning)
        return points

    def kernels(self, dense: list[Kernel]) -> list[Kernel]:
        """The kernels for the words alone, and beside those for the table's other columns."""
        sharp = (*self._terms(12), Term("topics", "linear", 6))
        kernels = [
            # Where most of the pool is negative, what sets a positive apart from the pool counts
            # for more than what sets it apart from the near misses that were read.
            # It starts with as much say as the two sharp guesses together.
            replace(_guess("words, rare", self._terms(4), RARE, shared=0), say=2),
            _guess("words, sharp, uncommon", sharp, UNCOMMON, shared=0.25),
            _guess("words, sharp", sharp, 0, shared=0.5),
        ]
        if self._doubt is not None:
            terms = Term("columns", "linear", 4), Term("columns", "rbf", 4)
            kernels.append(Kernel("sparse columns", terms))
        # These share one say, or by their number alone they would outvote the words.
        beside = [
            replace(k, name=f"{k.name}, words", say=k.say / len(dense)).plus(*self._terms(4))
            for k in dense
        ]
        return kernels + dense[:1] + beside

    def _terms(self, amplitude: float) -> tuple[Term, ...]:
        """Terms whose variances sum to `amplitude`, for a row that is fully known."""
        meaning = 0 if self._embedder is None else MEANING_SHARE * amplitude
        topics = TOPIC_SHARE * (amplitude - meaning)
        words = amplitude - meaning - topics
        terms = (
            Term("words", "linear", words),
            Term("typical", "linear", -words),
            Term("topics", "angle", topics),
            Term("meaning", "angle", meaning),
        )
        return tuple(term for term in terms if term.amplitude)


def _guess(name: str, terms: tuple[Term, ...], probit: float, shared: float) -> Kernel:
    """A kernel under which a typical row has this probit.

    A row with little text keeps its variance, since nothing has ruled it out. It has the `shared`
    part in common with other such rows, as the lack of text may itself be news.
    """
    variance = sum(term.amplitude for term in terms if term.view != "typical")
    unsaid = (
        Term("unsaid", "linear", shared * variance),
        Term("unsaid", "noise", (1 - shared) * variance),
    )
    # A small constant, since between them the guesses already span the shares of positives.
    return Kernel(name, terms + unsaid, mean=probit * (1 + variance) ** 0.5, constant=1)


def _topics(words: "sparse.csr_array", mean: Floats) -> Floats:
    """Axes across the mean, each as long as its singular value, so that broad topics lead."""
    if not words.nnz:
        return np.zeros((words.shape[1], 1), dtype=np.float32)
    _, singular, axes = randomized_svd(
        words, min(1 + TOPICS, *words.shape), n_iter=3, random_state=0
    )
    mean = _unit(mean[None])[0]
    axes -= np.outer(axes @ mean, mean)
    return np.ascontiguousarray(axes.T * singular, dtype=np.float32)


def _column_scales(matrix: "sparse.csr_array") -> Floats:
    """What makes each column's cells about as large as any other's, and a row about 1 long."""
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    sizes = np.bincount(matrix.indices, np.abs(matrix.data), minlength=matrix.shape[1])
    cells_a_row = max(1, matrix.nnz / matrix.shape[0])
    return np.divide(counts, sizes, out=np.zeros(len(sizes)), where=sizes > 0) / cells_a_row**0.5


def _unit(rows: Floats) -> Floats:
    return (rows / (row_norms(rows)[:, None] + 1e-6)).astype(np.float32)
