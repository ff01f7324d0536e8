"""Joins the scorers' estimates for a file with its history."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from msgspec import Struct

from faultcast.mining.support.arrays import Arrays
from faultcast.mining.support.numbers import logit, sigmoid, signed_log
from faultcast.mining.versions.file_histories import HISTORY_COLUMNS, places
from faultcast.models.scorers.registry import SCORERS
from faultcast.models.trees.arrays import Trees

Columns = Mapping[str, np.ndarray]


def forecast_columns(histories: np.ndarray, scores: Columns) -> dict[str, np.ndarray]:
    """The forecaster's inputs: each file's history, and each scorer's estimate and its rank."""
    columns = dict(zip(HISTORY_COLUMNS, histories.T, strict=True))
    for name, estimates in scores.items():
        columns |= {name: logit(estimates), f"{name}_place": places(estimates)}
    return columns


class Forecaster(Struct, frozen=True, eq=False):
    """Boosted trees plus a linear term, on the log-odds scale."""

    features: tuple[str, ...]
    trees: Trees
    weights: np.ndarray  # on the signed logs of the features
    bias: float

    @property
    def scorers(self) -> list[str]:
        """The scorers whose estimates it was fitted on. A release may have added others since."""
        return [name for name in SCORERS if {name, f"{name}_place"} & set(self.features)]

    def rows(self, columns: Columns) -> np.ndarray:
        return np.column_stack([columns[name] for name in self.features])

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self.trees.total(rows) + signed_log(rows) @ self.weights + self.bias)

    def risks(self, columns: Columns) -> np.ndarray:
        return sigmoid(self.log_odds(self.rows(columns)))

    def to_arrays(self) -> Arrays:
        own = {"features": self.features, "weights": self.weights, "bias": self.bias}
        return {name: np.asarray(value) for name, value in own.items()} | self.trees.to_arrays()

    @classmethod
    def from_arrays(cls, stored: Mapping[str, np.ndarray]) -> Self:
        features = tuple(stored["features"].tolist())
        return cls(features, Trees.from_arrays(stored), stored["weights"], float(stored["bias"]))
