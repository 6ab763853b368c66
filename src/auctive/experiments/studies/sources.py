"""The studies' data sets, from a folder or else from OpenML."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import fetch_openml

from auctive.errors import AuctiveError
from auctive.experiments.datasets import Dataset


@dataclass(frozen=True)
class Source:
    file: str
    """Within the data folder."""
    positive: str | None = None
    openml: Mapping[str, Any] | None = None
    """What names it to `fetch_openml`."""
    openml_classes: tuple[str, str] | None = None
    """The negative and positive classes to keep, where OpenML's copy has more."""

    def load(self, name: str, folder: Path | None) -> Dataset:
        if folder is None:
            return self._fetch(name)
        if not (folder / self.file).is_file():
            raise AuctiveError(
                f"{folder} has no {self.file}. Give --data the folder that holds "
                f"{Path(self.file).parent}/, or leave it out to fetch the data from OpenML."
            )
        return replace(Dataset.read(folder / self.file, positive=self.positive), name=name)

    def _fetch(self, name: str) -> Dataset:
        if self.openml is None:
            raise AuctiveError(f"{name} is not fetched from OpenML. Give its folder with --data.")
        if find_spec("pandas") is None:
            raise AuctiveError("Fetching from OpenML needs pandas. Install it, or give --data DIR.")
        try:
            X, y = fetch_openml(**self.openml, as_frame=True, return_X_y=True)
        except (OSError, ValueError) as error:
            raise AuctiveError(
                f"Could not fetch {name} from OpenML ({error}). Check the connection, or give a "
                "folder of the data with --data."
            ) from error
        if self.openml_classes is None:
            return Dataset.of(name, X, y, self.positive)
        kept = np.isin(y.astype(str), self.openml_classes)
        return Dataset.of(name, X[kept], y[kept], self.openml_classes[1])


# The positive classes are the study's, several of which are the larger class.
AUC_STUDY = {
    "breast-cancer": Source("thesis/breast-cancer.arff", "recurrence-events", {"data_id": 13}),
    "colic": Source("thesis/colic.arff", "no", {"data_id": 27}),
    "credit-a": Source("thesis/credit-a.arff", "+", {"data_id": 29}),
    "credit-g": Source("thesis/credit-g.arff", "good", {"data_id": 31}),
    "diabetes": Source("thesis/diabetes.arff", "tested_negative", {"data_id": 37}),
    "ionosphere": Source("thesis/ionosphere.arff", "g", {"data_id": 59}),
    "kr-vs-kp": Source("thesis/kr-vs-kp.arff", "won", {"data_id": 3}),
    # OpenML numbers the digits' classes from 1.
    "usps-3v8": Source("thesis/usps-3v8.csv.gz", None, {"data_id": 41082}, ("4", "9")),
    "vote": Source("thesis/vote.arff", "democrat", {"data_id": 56}),
}
CHALLENGE = {
    "ada": Source("challenge/ada.csv.gz", None, {"name": "ada_agnostic", "version": 1}),
    "alex": Source("challenge/alex.data"),
    "hiva": Source("tables/hiva.csv.gz", None, {"name": "hiva_agnostic", "version": 1}),
    "sylva": Source("tables/sylva.csv.gz", None, {"name": "sylva_agnostic", "version": 1}),
}


def challenge_sets(folder: Path | None) -> dict[str, Source]:
    return {name: source for name, source in CHALLENGE.items() if folder or source.openml}


def other_tables(folder: Path | None) -> dict[str, Source]:
    """The rest of the folder's tables; without a folder, the AUC study's nine."""
    if folder is None:
        return AUC_STUDY
    files = {path.name.partition(".")[0]: path.name for path in sorted(folder.glob("tables/*.*"))}
    return {name: Source(f"tables/{f}") for name, f in files.items() if name not in CHALLENGE}
