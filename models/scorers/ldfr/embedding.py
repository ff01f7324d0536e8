"""From raw metrics to what the forests see, in numpy alone."""

from typing import Self

import numpy as np
from msgspec import Struct

from faultcast.mining.support.numbers import signed_log

LENGTH_FLOOR = 1e-6  # added to a squared length, so that an all-zero embedding stays zero
SPREAD_FLOOR = 1e-9  # a column that varies less than this is constant
ROWS_AT_ONCE = 4096


class Scaler(Struct, frozen=True, eq=False):
    """Log, then standardise. A column that was constant in training is always 0."""

    centre: np.ndarray
    factor: np.ndarray

    @classmethod
    def fit(cls, metrics: np.ndarray) -> Self:
        logs = signed_log(metrics)
        spread = logs.std(axis=0)
        return cls(logs.mean(axis=0), 1 / np.where(spread > SPREAD_FLOOR, spread, np.inf))

    def apply(self, metrics: np.ndarray) -> np.ndarray:
        return np.asarray((signed_log(metrics) - self.centre) * self.factor)


class Networks(Struct, frozen=True, eq=False):
    """The two hidden layers of an ensemble. Each array's first axis is the network."""

    first_weight: np.ndarray  # [networks, width, columns]
    first_bias: np.ndarray  # [networks, width, 1]
    second_weight: np.ndarray  # [networks, width, width]
    second_bias: np.ndarray  # [networks, width, 1]

    def embed(self, scaled: np.ndarray) -> np.ndarray:
        """[rows, columns] -> [rows, networks x width], each network's part of unit length."""
        hidden = np.maximum(self.first_weight @ scaled.T + self.first_bias, 0)
        hidden = np.maximum(self.second_weight @ hidden + self.second_bias, 0)
        hidden /= np.sqrt(np.square(hidden).sum(axis=1, keepdims=True) + LENGTH_FLOOR)
        return np.concatenate(hidden).T


class Embedder(Struct, frozen=True, eq=False):
    scaler: Scaler
    networks: Networks

    def features(self, metrics: np.ndarray) -> np.ndarray:
        """The scaled metrics, then the embedding, in the float32 that scikit-learn compares."""
        parts = []
        for chunk in np.array_split(metrics, len(metrics) // ROWS_AT_ONCE + 1):
            scaled = self.scaler.apply(chunk)
            parts.append(np.hstack([scaled, self.networks.embed(scaled)], dtype=np.float32))
        return np.concatenate(parts)

    @property
    def metric_columns(self) -> slice:
        return slice(0, len(self.scaler.centre))

    @property
    def embedding_columns(self) -> slice:
        return slice(len(self.scaler.centre), None)
