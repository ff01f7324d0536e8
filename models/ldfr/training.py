"""Trains LDFR: the networks first, then a forest on their embedding."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from mining.errors import FaultcastError
from models.ldfr.embedding import Embedder
from models.ldfr.networks import fit_embedders
from models.ldfr.presets import PRESETS, Preset
from models.ldfr.scoring import save
from models.ldfr.triplets import Task
from models.trees import Tree, Trees

ROWS_PER_TREE = 8_000  # bounds the training time and the size of the exported file


@dataclass(frozen=True, eq=False)
class TrainedLDFR:
    embedder: Embedder
    forest: RandomForestClassifier

    def predict(self, metrics: np.ndarray) -> np.ndarray:
        """The probability of a defect for each row of [rows, columns]."""
        if not len(metrics):
            return np.zeros(0)
        return np.asarray(self.forest.predict_proba(self.embedder.features(metrics))[:, 1])

    def export(self, path: Path) -> None:
        """Write the file that `LDFRScorer` reads."""
        trees = [
            Tree(t.feature, t.threshold, t.children_left, t.children_right, t.value[:, 0, 1])
            for t in (estimator.tree_ for estimator in self.forest.estimators_)
        ]
        save(path, self.embedder, Trees.join(trees))


def train(
    metrics: np.ndarray, labels: np.ndarray, preset: str = "default", seed: int = 0
) -> TrainedLDFR:
    """Fit LDFR to metrics [rows, columns] and their 0 or 1 labels."""
    task = Task(metrics, np.asarray(labels, dtype=bool), seed)
    if task.labels.all() or not task.labels.any():
        raise FaultcastError(
            f"LDFR needs both defective and clean files, but {task.labels.sum()} of "
            f"{len(labels)} are defective. Train on a longer history, or add fixes with --fixes."
        )
    [embedder] = fit_embedders([task], PRESETS[preset])
    forest = new_forest(PRESETS[preset], len(labels), seed)
    return TrainedLDFR(embedder, forest.fit(embedder.features(metrics), task.labels))


def new_forest(preset: Preset, rows: int, seed: int) -> RandomForestClassifier:
    return RandomForestClassifier(
        preset.trees,
        min_samples_leaf=preset.leaf_rows,
        max_samples=min(rows, ROWS_PER_TREE),
        random_state=seed,
    )
