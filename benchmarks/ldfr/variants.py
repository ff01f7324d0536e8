"""LDFR's presets, losses and parts. Each function maps method names to flagged test rows."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from benchmarks.ldfr.classifiers import classify
from benchmarks.ldfr.data import Split
from faultcast.models.scorers.ldfr.embedding import Embedder
from faultcast.models.scorers.ldfr.presets import PRESETS
from faultcast.models.scorers.ldfr.training import Forest, fit_forests

Flags = dict[str, np.ndarray]

CUT_FACTOR = 1.1  # on validation rows, this keeps the best F2 and wastes less inspection effort


def paper(split: Split, embedders: Mapping[str, Embedder]) -> Flags:
    """The paper's preset with each loss, and with each final classifier."""
    flags = {}
    for loss, embedder in embedders.items():
        model = fit_forests(split.train, embedder, PRESETS["paper"])
        flags["paper" if loss == "hybrid" else loss] = model.predict(split.test) > 0.5
    hybrid = embedders["hybrid"]
    train, test = (
        hybrid.features(rows)[:, hybrid.embedding_columns]
        for rows in (split.train.metrics, split.test)
    )
    others = classify(train, split.train.labels, test, split.train.seed)
    return flags | {f"paper-{name}": flagged for name, flagged in others.items()}


def default(split: Split, embedders: Mapping[str, Embedder]) -> Flags:
    """The default preset, each of its forests alone, and the whole at two other cuts."""
    model = fit_forests(split.train, embedders["hybrid"], PRESETS["default"])
    features = model.embedder.features(split.train.metrics)
    held_out = [out_of_bag(forest, features) for forest in model.forests]
    scores, test_features = model.predict(split.test), model.embedder.features(split.test)
    embedding, metrics = (
        forest.predict(test_features) > cut(estimates)
        for forest, estimates in zip(model.forests, held_out, strict=True)
    )
    return {
        "ldfr": scores > cut(np.mean(held_out, axis=0)),
        "ldfr-f2-cut": scores > best_f2_cut(np.mean(held_out, axis=0)),
        "ldfr-base-rate": scores > split.train.labels.mean(),
        "embedding-trees": embedding,
        "metric-trees": metrics,
    }


def losses(split: Split, embedders: Mapping[str, Embedder]) -> Flags:
    """The default preset's embedding forest with each lesser loss."""
    flags = {}
    for loss, embedder in embedders.items():
        model = fit_forests(split.train, embedder, replace(PRESETS["default"], metrics_leaf=None))
        held_out = out_of_bag(model.forests[0], embedder.features(split.train.metrics))
        flags[f"embedding-trees-{loss}"] = model.predict(split.test) > cut(held_out)
    return flags


def out_of_bag(forest: Forest, features: np.ndarray) -> np.ndarray:
    """Each training row's score from the trees that did not draw it."""
    rows, classifier = features[:, forest.columns], forest.classifier
    votes = np.array([tree.tree_.predict(rows)[:, 1] for tree in classifier.estimators_])
    for tree_votes, drawn in zip(votes, classifier.estimators_samples_, strict=True):
        tree_votes[drawn] = np.nan
    return np.asarray(np.nanmean(votes, axis=0))


def cut(probabilities: np.ndarray) -> float:
    return CUT_FACTOR * best_f2_cut(probabilities)


def best_f2_cut(probabilities: np.ndarray) -> float:
    """The cut with the highest expected F2: a row helps when its risk tops a fifth of that F2."""
    found = np.cumsum(np.sort(probabilities)[::-1])
    return float(np.max(found / (4 * found[-1] + np.arange(1, len(found) + 1))))
