"""Finished runs on disk, each under a key of everything that it depends on."""

from pathlib import Path
from tempfile import NamedTemporaryFile

import joblib
import numpy as np

from auctive.arrays import Floats
from auctive.experiments.datasets import Dataset
from auctive.experiments.loop import Method, Split
from auctive.experiments.peers import Peer


def run_key(dataset: Dataset, split: Split, method: Method) -> str:
    rows = [part.astype(np.int64).tobytes() for part in (split.pool, split.test, split.start)]
    parts = [dataset.digest, rows, split.sizes, split.seed, method.identity()]
    if split.singly or split.answers is not None:
        parts += [split.singly, joblib.hash(split.answers)]
    if not isinstance(method, Peer):
        # A pipeline or a user's strategy may read names and cells that the typed table drops.
        parts.append(dataset.source_digest)
    return joblib.hash(repr(tuple(parts)))


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, key: str) -> Floats | None:
        try:
            return np.load(self.folder / f"{key}.npy")
        except (FileNotFoundError, EOFError, ValueError):
            # A file that a power cut left empty is a run still to do.
            return None

    def put(self, key: str, curve: Floats) -> None:
        # Renamed into place, so that a run cut off in mid-write leaves nothing half done.
        with NamedTemporaryFile(dir=self.folder, suffix=".part", delete=False) as file:
            np.save(file, curve)
        Path(file.name).replace(self.folder / f"{key}.npy")
