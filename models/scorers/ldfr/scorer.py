"""LDFR in the product: one model on versions' metrics, as published, and one on changes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from faultcast.mining.features.table import columns_of
from faultcast.mining.versions.metrics.process import process_metrics
from faultcast.models.scorers.interface import ChangedFile, Effort, Parts, ScorerKind, TrainingData
from faultcast.models.scorers.ldfr.scoring import LDFRScorer
from faultcast.syntax.languages.source import Tokens

ON_FILES, ON_CHANGES = "ldfr.npz", "ldfr-change.npz"


class ChangeLDFR:
    def __init__(self, parts: Parts) -> None:
        self._on_files = LDFRScorer(parts.arrays(ON_FILES))
        if (parts.folder / ON_CHANGES).exists():
            self._on_changes = LDFRScorer(parts.arrays(ON_CHANGES))
            self._columns = columns_of(parts.arrays(ON_CHANGES)["columns"].tolist())

    def score(self, files: Sequence[ChangedFile]) -> np.ndarray:
        structure = [
            file.snapshot.measure_changed(file.path, file.source.facts, file.snapshot_path)
            for file in files
        ]
        metrics = np.hstack([structure, process_metrics([file.revisions for file in files])])
        features = np.array([file.features[self._columns] for file in files])
        return np.column_stack(
            [self._on_files.predict(metrics), self._on_changes.predict(features)]
        )

    def score_whole(self, metrics: np.ndarray, tokens: Sequence[Tokens]) -> np.ndarray:
        return self._on_files.predict(metrics)


def _fit(folder: Path, data: TrainingData, effort: Effort) -> None:
    from faultcast.models.scorers.ldfr.training import adapt, train

    if effort.start:
        pooled = LDFRScorer(effort.start.arrays(ON_FILES))
        adapt(pooled, data.metrics, data.defective, effort.seed, folder / ON_FILES)
    else:
        train(data.metrics, data.defective, "pooled", effort.seed).export(folder / ON_FILES)
    if changes := data.changes:
        rows = changes.features[:, columns_of(changes.names)]
        train(rows, changes.defective, seed=effort.seed).export(folder / ON_CHANGES, changes.names)


KIND = ScorerKind(("ldfr_file", "ldfr_change"), _fit, ChangeLDFR, reads_source=False)
