"""Fits boosted trees with LightGBM, and turns them into arrays."""

from collections.abc import Mapping
from typing import Any

import lightgbm
import numpy as np

from faultcast.models.trees.arrays import DecisionTree, Trees

_REPEATABLE = {"deterministic": True, "force_col_wise": True, "seed": 0, "verbose": -1}


def boost(
    rows: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    settings: Mapping[str, Any],
    offsets: np.ndarray | None = None,
) -> Trees:
    """Trees whose total is the log odds of a label, less `offsets`. `settings` are LightGBM's."""
    data = lightgbm.Dataset(rows, labels.astype(np.float32), weight=weights, init_score=offsets)
    fixed = {"objective": "cross_entropy", "use_missing": False, **_REPEATABLE}
    dumped = lightgbm.train(fixed | dict(settings), data).dump_model()
    return Trees.join([_flatten(tree["tree_structure"]) for tree in dumped["tree_info"]])


def _flatten(root: dict[str, Any]) -> DecisionTree:
    nodes, rows = [root], []
    for node in nodes:  # grows as we go
        if "leaf_value" in node:
            rows.append((0, 0.0, -1, -1, node["leaf_value"]))
        else:
            rows.append((node["split_feature"], node["threshold"], len(nodes), len(nodes) + 1, 0.0))
            nodes += [node["left_child"], node["right_child"]]
    return DecisionTree(*map(np.array, zip(*rows, strict=True)))
