"""The measures, each for the rows as they are and for many resamples of their changes at once."""

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

RESAMPLES = 1000
EFFORT_SHARE = 0.2
CALIBRATION_BINS = 10


def resample(changes: int, seed: int) -> np.ndarray:
    """[changes, 1 + RESAMPLES]: how often each change is drawn. Column 0 draws each once."""
    drawn = np.random.default_rng(seed).integers(changes, size=(RESAMPLES, changes))
    counts = [np.ones(changes), *(np.bincount(each, minlength=changes) for each in drawn)]
    return np.column_stack(counts)


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Divide, giving NaN where the divisor is 0."""
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


class Resampled(Struct, frozen=True):
    """Labelled rows. Each measure has one value for each column of `draws`."""

    defective: np.ndarray
    change: np.ndarray
    draws: np.ndarray

    def auc(self, scores: np.ndarray) -> np.ndarray:
        bad, good = self._sums(self._steps(scores), self.defective, ~self.defective)
        lower = good.sum(axis=0) - good.cumsum(axis=0) + good / 2
        return ratio((bad * lower).sum(axis=0), bad.sum(axis=0) * good.sum(axis=0))

    def average_precision(self, scores: np.ndarray) -> np.ndarray:
        bad, good = self._sums(self._steps(scores), self.defective, ~self.defective)
        precision = bad.cumsum(axis=0) / np.maximum((bad + good).cumsum(axis=0), 1)
        return ratio((bad * precision).sum(axis=0), bad.sum(axis=0))

    def recall_at_effort(self, scores: np.ndarray, effort: np.ndarray) -> np.ndarray:
        """The share of defects found within a fifth of the effort, highest scores first."""
        steps = self._steps(scores)
        bad, rows, cost = self._sums(steps, self.defective, np.ones(len(effort)), effort)
        left = EFFORT_SHARE * cost.sum(axis=0) - (cost.cumsum(axis=0) - cost)
        read = np.clip(np.floor(left * rows / np.maximum(cost, 1)), 0, rows)
        return ratio((bad * read / np.maximum(rows, 1)).sum(axis=0), bad.sum(axis=0))

    def calibration_error(self, risks: np.ndarray) -> np.ndarray:
        """The expected calibration error, over bins of equal width."""
        bins = np.minimum(risks * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
        gaps, rows = self._sums(bins, risks - self.defective, np.ones(len(risks)))
        return ratio(np.abs(gaps).sum(axis=0), rows.sum(axis=0))

    def _steps(self, scores: np.ndarray) -> np.ndarray:
        """Each row's step, best first. Clean rows between two defects' scores share one."""
        marks = np.unique(-scores[self.defective])
        return np.searchsorted(marks, -scores, "left") + np.searchsorted(marks, -scores, "right")

    def _sums(self, groups: np.ndarray, *columns: np.ndarray) -> list[np.ndarray]:
        """For each column, [groups, draws]."""
        shape = groups.max() + 1, len(self.draws)
        return [
            csr_array((column.astype(float), (groups, self.change)), shape) @ self.draws
            for column in columns
        ]
