"""Trains LDFR: the networks first, then the forests."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct
from sklearn.ensemble import RandomForestClassifier

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scorers.ldfr.embedding import Embedder
from faultcast.models.scorers.ldfr.networks import fit_embedders
from faultcast.models.scorers.ldfr.presets import PRESETS, Preset
from faultcast.models.scorers.ldfr.scoring import LDFRScorer, save
from faultcast.models.scorers.ldfr.triplets import Task
from faultcast.models.trees.arrays import DecisionTree, Trees

ROWS_PER_TREE = 10_000  # bounds the training time and the size of the exported file


class Forest(Struct, frozen=True, eq=False):
    """A random forest on some of the embedder's columns."""

    columns: slice
    classifier: RandomForestClassifier

    def predict(self, features: np.ndarray) -> np.ndarray:
        return np.asarray(self.classifier.predict_proba(features[:, self.columns])[:, 1])

    def trees(self) -> list[DecisionTree]:
        first = self.columns.start
        return [
            DecisionTree(
                t.feature + first, t.threshold, t.children_left, t.children_right, t.value[:, 0, 1]
            )
            for t in (estimator.tree_ for estimator in self.classifier.estimators_)
        ]


class TrainedLDFR(Struct, frozen=True, eq=False):
    embedder: Embedder
    forests: tuple[Forest, ...]  # of equal size; the embedding's comes first

    def predict(self, metrics: np.ndarray) -> np.ndarray:
        """The probability of a defect for each row of [rows, columns]."""
        if not len(metrics):
            return np.zeros(0)
        features = self.embedder.features(metrics)
        return np.asarray(np.mean([forest.predict(features) for forest in self.forests], axis=0))

    def export(self, path: Path, columns: Sequence[str] = ()) -> None:
        """Write the file that `LDFRScorer` reads, with the names of the columns if given."""
        save(path, self.embedder, _joined(self.forests), columns)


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
    return fit_forests(task, embedder, PRESETS[preset])


def adapt(
    pooled: LDFRScorer, metrics: np.ndarray, labels: np.ndarray, seed: int, path: Path
) -> None:
    """Keep the pool's embedding and forests, and add as many trees grown on these rows."""
    task = Task(metrics, np.asarray(labels, dtype=bool), seed)
    grown = _joined(fit_forests(task, pooled.embedder, PRESETS["pooled"]).forests)
    save(path, pooled.embedder, pooled.trees.followed_by(grown), ())


def _joined(forests: Sequence[Forest]) -> Trees:
    return Trees.join([tree for forest in forests for tree in forest.trees()])


def fit_forests(task: Task, embedder: Embedder, preset: Preset) -> TrainedLDFR:
    features = embedder.features(task.metrics)

    def fit(columns: slice, leaf_rows: int) -> Forest:
        classifier = RandomForestClassifier(
            preset.trees,
            criterion=preset.criterion,
            min_samples_leaf=leaf_rows,
            max_samples=min(len(features), ROWS_PER_TREE),
            random_state=task.seed,
        )
        return Forest(columns, classifier.fit(features[:, columns], task.labels))

    forests = [fit(embedder.embedding_columns, preset.embedding_leaf)]
    if preset.metrics_leaf:
        forests.append(fit(embedder.metric_columns, preset.metrics_leaf))
    return TrainedLDFR(embedder, tuple(forests))
