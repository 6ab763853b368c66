"""Free text to sparse features, in any script and with no list of any language's words."""

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.utils.extmath import row_norms

from auctive.arrays import Floats, Ints, blocks, sample, smallest

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
TOKEN = rf"[\w--[{_UNSPACED}]]+|[{_UNSPACED}\p{{Sc}}\p{{So}}!?]"
"""A word; or one character of a script without spaces, a currency, an emoji, ! or ?."""
STEM = 5
"""Words that begin with the same this many letters are taken to be related."""
MINOR = 0.7
"""The weight of a whole word or a pair beside a stem, whose news they partly repeat."""
LONGEST_CELL = 100_000
CHARACTERS_TO_FIT, ROWS_TO_FIT = 20_000_000, 200_000
CHARACTERS_A_BLOCK = 6_000_000
MOST_FEATURES = 300_000
ROWS_TO_NEED_REPEATS = 200
"""From this many rows on, a feature that only one of them has is dropped: it links no two."""
DOUBT = 0.25
"""A text this share of the usual size counts as half known."""


class Words:
    """Sublinear TF-IDF of stems, whole words and pairs of stems, over all of a row's text columns.

    A row's length is near 1, and less where it has few known words to go on. A word counts for more
    in a column of short texts, such as titles, where it is less likely to be said in passing.
    """

    def __init__(self, texts: pl.DataFrame) -> None:
        rng = np.random.default_rng(0)
        some = texts[rng.permutation(sample(np.arange(len(texts)), ROWS_TO_FIT, rng))]
        sizes = _sizes(some)
        some = some[: 1 + sizes.sum(axis=1).cumsum().searchsorted(CHARACTERS_TO_FIT)]
        usual = np.maximum(sizes.sum(axis=0), 1) / np.maximum((sizes > 0).sum(axis=0), 1)
        self._column_weights = np.minimum((usual.max() / usual) ** 0.25, 2)

        tokens = [_tokens(column) for column in some]
        words = pl.concat([found for found, _ in tokens]).unique().sort()
        self._stems, self._longer = words.str.head(STEM).unique().sort(), words.filter(_long(words))
        found = [self._keys(*column) for column in tokens]
        every_key = pl.Series(np.concatenate([keys for keys, _ in found]))
        self._known = every_key.unique().sort().to_numpy()
        self._weights = np.ones(len(self._known), dtype=np.float32)
        counts = self._weighed(found, len(some))

        rows_with = np.bincount(counts.indices, minlength=len(self._known))
        repeated = (rows_with >= (2 if len(some) >= ROWS_TO_NEED_REPEATS else 1)).sum()
        kept = np.sort(smallest(-rows_with, int(np.clip(repeated, 1, MOST_FEATURES))))
        self._known = self._known[kept]
        rarity = 1 + np.log((1 + len(some)) / (1 + rows_with[kept]))
        self._weights = np.where(self._known < len(self._stems), rarity, MINOR * rarity)
        self._doubt = doubt(sparse.csr_array(counts[:, kept] * self._weights))

    def __call__(self, texts: pl.DataFrame | None) -> "sparse.csr_array":
        assert texts is not None
        parts = [sparse.csr_array((0, max(1, len(self._known))), dtype=np.float32)]
        usual = int(_sizes(texts).sum()) // max(1, len(texts))
        for block in blocks(len(texts), usual, CHARACTERS_A_BLOCK):
            found = [self._keys(*_tokens(column)) for column in texts[block]]
            parts.append(shrunk(self._weighed(found, block.stop - block.start), self._doubt))
        return sparse.vstack(parts, format="csr")

    def _keys(self, words: pl.Series, rows: Ints) -> tuple[Ints, Ints]:
        """A number for each stem, longer word and pair, in that order of size; and its row."""
        distinct = words.unique()
        places = _places(words, distinct)
        stems = _places(distinct.str.head(STEM), self._stems)[places]
        longer = _places(distinct, self._longer)[places]
        n_stems, n_single = len(self._stems), len(self._stems) + len(self._longer)
        pairs = n_single + stems[:-1] * n_stems + stems[1:]
        paired = (stems[:-1] >= 0) & (stems[1:] >= 0) & (rows[:-1] == rows[1:])
        keys = [stems[stems >= 0], n_stems + longer[longer >= 0], pairs[paired]]
        return np.concatenate(keys), np.concatenate(
            [rows[stems >= 0], rows[longer >= 0], rows[1:][paired]]
        )

    def _weighed(self, found: list[tuple[Ints, Ints]], n_rows: int) -> "sparse.csr_array":
        # One column at least, since other people's classifiers refuse a matrix with none.
        total = sparse.csr_array((n_rows, max(1, len(self._known))), dtype=np.float32)
        for (keys, rows), weight in zip(found, self._column_weights, strict=True):
            columns = _places(pl.Series(keys), pl.Series(self._known))
            cells = rows[columns >= 0].astype(np.int32), columns[columns >= 0].astype(np.int32)
            counts = sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), total.shape)
            counts.data[:] = weight * (1 + np.log(counts.data)) * self._weights[counts.indices]
            total += counts
        return total


def doubt(matrix: "sparse.csr_array") -> float:
    """The squared length at which a row like these counts as half known."""
    squared = row_norms(matrix, squared=True)
    return DOUBT * float(np.median(squared[squared > 0])) if squared.any() else 1.0


def shrunk(matrix: "sparse.csr_array", doubt: float) -> "sparse.csr_array":
    """Each row scaled to a length below 1, and the nearer to 1 the more it holds."""
    return rescaled(matrix, 1 / np.sqrt(row_norms(matrix, squared=True) + doubt))


def rescaled(matrix: "sparse.csr_array", by_row: Floats) -> "sparse.csr_array":
    cells = (matrix.data * np.repeat(by_row, np.diff(matrix.indptr))).astype(np.float32)
    return sparse.csr_array((cells, matrix.indices, matrix.indptr), matrix.shape)


def _sizes(texts: pl.DataFrame) -> Ints:
    sizes = texts.select(pl.all().str.len_bytes().clip(upper_bound=LONGEST_CELL))
    return sizes.to_numpy().astype(np.int64)


def _tokens(texts: pl.Series) -> tuple[pl.Series, Ints]:
    """All the tokens in order, and the row of each."""
    plain = texts.str.head(LONGEST_CELL).str.normalize("NFKC").str.to_lowercase()
    # A telephone or order number is seldom seen twice, but its being there is news.
    lists = plain.str.replace_all("[0-9]{7,}", "0000000").str.extract_all(TOKEN)
    return lists.explode().drop_nulls(), np.repeat(np.arange(len(texts)), lists.list.len())


def _long(words: pl.Series) -> pl.Series:
    return words.str.len_chars() > STEM


def _places(values: pl.Series, among: pl.Series) -> Ints:
    """Each value's position in `among`, or -1."""
    table = among.to_frame("value").with_row_index("place")
    found = values.to_frame("value").join(table, on="value", how="left", maintain_order="left")
    return found["place"].cast(pl.Int64).fill_null(-1).to_numpy()
