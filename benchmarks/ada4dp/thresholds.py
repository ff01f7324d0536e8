"""Scores to predicted labels, from the validation part of the training release alone.

A score's level drifts between releases more than its rank does, so the threshold is carried over
as the share of files to flag. These rules were settled on the development pairs.
"""

import numpy as np
from scipy.special import expit
from scipy.stats import rankdata


def best_share(labels: np.ndarray, scores: np.ndarray) -> float:
    """The share with the best F1. The cut is blurred, since few validation files are defective."""
    shares = np.linspace(0.05, 1, 20)
    from_top = 1 - rankdata(scores) / len(scores)
    flagged = expit((shares[:, None] - from_top) / 0.1)
    return float(shares[np.argmax(flagged[:, labels].sum(1) / (flagged.sum(1) + labels.sum()))])


def share_to_flag(kind: str, labels: np.ndarray, scores: np.ndarray) -> float:
    """Within a project, midway between validation's best share and a half; across, a half."""
    return (best_share(labels, scores) + 0.5) / 2 if kind == "within" else 0.5


def flag_top(scores: np.ndarray, share: float) -> np.ndarray:
    return scores > np.quantile(scores, 1 - share)


def best_score(labels: np.ndarray, scores: np.ndarray) -> float:
    """The textbook rule, for comparison: the score at which validation F1 is highest."""
    flagged = scores >= scores[:, None]
    return float(scores[np.argmax(flagged[:, labels].sum(1) / (flagged.sum(1) + labels.sum()))])
