"""Small transforms of arrays."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


def signed_log(numbers: np.ndarray) -> np.ndarray:
    """A logarithm that is defined for zero and negative counts too."""
    values = np.asarray(numbers, np.float64)
    return np.asarray(np.sign(values) * np.log1p(np.abs(values)))


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def logit(chances: np.ndarray) -> np.ndarray:
    clipped = np.clip(chances, 0.005, 0.995)
    return np.asarray(np.log(clipped / (1 - clipped)))


def spread(size: int, limit: int) -> Ints:
    """All of range(size), or `limit` evenly spaced members of it."""
    count = min(size, limit)
    return (2 * np.arange(count) + 1) * size // (2 * count or 1)


def distinct(numbers: Ints) -> Ints:
    """Sorted. Asking for the counts as well spares numpy a slow import."""
    return np.unique(numbers, return_counts=True)[0]
