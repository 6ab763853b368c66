"""Free text to sparse features."""

import polars as pl
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer


class Words:
    """TF-IDF over all the text columns of a row."""

    def __init__(self, texts: pl.DataFrame) -> None:
        self._vectorizer = TfidfVectorizer(sublinear_tf=True).fit(_joined(texts))

    def __call__(self, texts: pl.DataFrame | None) -> "sparse.csr_array":
        return sparse.csr_array(self._vectorizer.transform(_joined(texts)))


def _joined(texts: pl.DataFrame) -> list[str]:
    return texts.select(pl.concat_str(pl.all(), separator=" ")).to_series().to_list()
