"""The Scott-Knott effect size difference test (version 2), in the paper's two rounds."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

NEGLIGIBLE = 0.2  # Cohen's d

Samples = Mapping[str, Sequence[float]]


def scott_knott(samples: Samples) -> dict[str, int]:
    """Rank 1 has the highest means. Methods share a rank when no two of them differ."""
    ordered = sorted(samples, key=lambda name: -np.mean(samples[name]))
    groups = _split(ordered, samples)
    return {name: rank for rank, group in enumerate(groups, 1) for name in group}


def two_rounds(datasets: Sequence[Samples]) -> dict[str, int]:
    """Rank the methods on each data set, then rank those ranks."""
    first: dict[str, list[float]] = {}
    for samples in datasets:
        for name, rank in scott_knott(samples).items():
            first.setdefault(name, []).append(-rank)
    return scott_knott(first)


def _split(names: list[str], samples: Samples) -> list[list[str]]:
    if not any(_differ(samples[a], samples[b]) for a, b in combinations(names, 2)):
        return [names]
    means = np.array([np.mean(samples[name]) for name in names])

    def between_groups(cut: int) -> float:
        return float(sum(part.sum() ** 2 / len(part) for part in np.split(means, [cut])))

    cut = max(range(1, len(names)), key=between_groups)
    return _split(names[:cut], samples) + _split(names[cut:], samples)


def _differ(first: Sequence[float], second: Sequence[float]) -> bool:
    squares = np.var(first) * len(first) + np.var(second) * len(second)
    pooled_deviation = np.sqrt(squares / max(1, len(first) + len(second) - 2))
    return bool(abs(np.mean(first) - np.mean(second)) > NEGLIGIBLE * pooled_deviation)
