"""Scores with an exported LDFR model, in numpy alone."""

from dataclasses import fields
from pathlib import Path

import numpy as np

from models.ldfr.embedding import Embedder, Networks, Scaler
from models.trees import Trees


def save(path: Path, embedder: Embedder, trees: Trees) -> None:
    """Write one npz file. Each leaf of `trees` holds its share of defective rows."""
    arrays = vars(embedder.scaler) | vars(embedder.networks) | trees.to_arrays()
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


class LDFRScorer:
    def __init__(self, path: Path) -> None:
        with np.load(path, allow_pickle=False) as arrays:
            self._trees = Trees.from_arrays(arrays)
            self._embedder = Embedder(
                Scaler(*(arrays[field.name] for field in fields(Scaler))),
                Networks(*(arrays[field.name] for field in fields(Networks))),
            )

    def predict(self, metrics: np.ndarray) -> np.ndarray:
        """The probability of a defect for each row of [rows, columns]."""
        totals = self._trees.total(self._embedder.features(metrics))
        return np.asarray(totals / len(self._trees.roots))
