"""Finished runs on disk, each under a key of everything that it depends on."""

from pathlib import Path
from tempfile import NamedTemporaryFile

import joblib
import numpy as np

from auctive.arrays import Floats
from auctive.experiments.datasets import Dataset
from auctive.experiments.loop import Method, Split


def run_key(dataset: Dataset, split: Split, method: Method) -> str:
    rows = [part.astype(np.int64).tobytes() for part in (split.pool, split.test, split.start)]
    return joblib.hash(repr((dataset.digest, rows, split.sizes, split.seed, method.identity())))


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, key: str) -> Floats | None:
        path = self.folder / f"{key}.npy"
        return np.load(path) if path.exists() else None

    def put(self, key: str, curve: Floats) -> None:
        # Renamed into place, so that a run cut off in mid-write leaves nothing half done.
        with NamedTemporaryFile(dir=self.folder, suffix=".part", delete=False) as file:
            np.save(file, curve)
        Path(file.name).replace(self.folder / f"{key}.npy")
