"""Scores with an exported LDFR model, in numpy alone."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import asdict

from faultcast.mining.support.arrays import read_arrays, write_arrays
from faultcast.models.scorers.ldfr.embedding import Embedder, Networks, Scaler
from faultcast.models.trees.arrays import Trees


def save(path: Path, embedder: Embedder, trees: Trees, columns: Sequence[str]) -> None:
    """Write one npz file. Each leaf of `trees` holds its share of defective rows."""
    arrays = asdict(embedder.scaler) | asdict(embedder.networks) | trees.to_arrays()
    write_arrays(path, arrays | {"columns": np.array(columns, str)})


class LDFRScorer:
    def __init__(self, stored: Path | str | Mapping[str, np.ndarray]) -> None:
        """`stored` is the exported file, or the arrays in it."""
        arrays = stored if isinstance(stored, Mapping) else read_arrays(Path(stored))
        self.trees = Trees.from_arrays(arrays)
        self.embedder = Embedder(
            Scaler(*(arrays[name] for name in Scaler.__struct_fields__)),
            Networks(*(arrays[name] for name in Networks.__struct_fields__)),
        )

    def predict(self, metrics: np.ndarray) -> np.ndarray:
        """The probability of a defect for each row of [rows, columns]."""
        totals = self.trees.total(self.embedder.features(metrics))
        return np.asarray(totals / len(self.trees.roots))
