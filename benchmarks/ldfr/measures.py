"""The paper's six indicators."""

from typing import NamedTuple

import numpy as np

EFFORT_SHARE = 0.2


class Measures(NamedTuple):
    precision: float
    recall: float
    f2: float
    ea_precision: float
    ea_recall: float
    ea_f2: float


def measure(flagged: np.ndarray, labels: np.ndarray, loc: np.ndarray) -> Measures:
    return Measures(*_scores(flagged, labels), *_scores(inspected(flagged, loc), labels))


def inspected(flagged: np.ndarray, loc: np.ndarray) -> np.ndarray:
    """The rows read within 20% of all lines: flagged before the rest, each smallest first."""
    order = np.lexsort((loc, ~flagged))
    read = np.empty(len(loc), dtype=bool)
    read[order] = np.cumsum(loc[order]) <= EFFORT_SHARE * loc.sum()
    return read


def _scores(chosen: np.ndarray, labels: np.ndarray) -> tuple[float, float, float]:
    """Precision, recall and F2. All are 0 when no defective row is chosen."""
    found, count, defective = int((chosen & labels).sum()), int(chosen.sum()), int(labels.sum())
    if not found:
        return 0.0, 0.0, 0.0
    return found / count, found / defective, 5 * found / (4 * defective + count)
