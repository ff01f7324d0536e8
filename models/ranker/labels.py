"""The ranker's training rows, with labels as they stood at a given change.

A recent row is not clean merely because no fix has come yet. A row with no fix is weighted by the
share of defects that this repository finds within the row's age.
"""

from dataclasses import dataclass

import numpy as np

from mining.clock import YEAR
from mining.features.table import COLUMN
from mining.mine import History
from mining.summary import NEVER

HORIZON = 5 * YEAR  # by this age a row counts in full


@dataclass(frozen=True)
class Labels:
    touches: np.ndarray
    defective: np.ndarray
    weights: np.ndarray
    ages: np.ndarray

    def where(self, keep: np.ndarray) -> "Labels":
        return Labels(self.touches[keep], self.defective[keep], self.weights[keep], self.ages[keep])


def labels_at(history: History, last_change: int, new_code_only: bool = True) -> Labels:
    """The rows up to `last_change`, less sweeps. No later fix is known."""
    summary = history.summary
    times, change = np.array(summary.changes.time), np.array(summary.touches.change)
    wanted = (change <= last_change) & ~np.array(summary.changes.discounted, bool)[change]
    if new_code_only:
        wanted &= history.features[:, COLUMN["code_added"]] > 0
    touches = np.intersect1d(np.flatnonzero(wanted), history.rows)
    fixed_by = np.array(summary.touches.fixed_by)[touches]
    defective = (fixed_by != NEVER) & (fixed_by <= last_change)
    ages = times[last_change] - times[change[touches]]
    waited = np.where(defective, times[fixed_by] - times[change[touches]], ages)
    weights = np.where(defective, 1.0, found_share(waited, defective, ages))
    return Labels(touches, defective, weights, ages)


def found_share(waited: np.ndarray, defective: np.ndarray, ages: np.ndarray) -> np.ndarray:
    """The share of defects found by each of `ages`: a Kaplan-Meier curve that ends at 1."""
    order = np.lexsort((~defective, waited))
    at_risk = np.arange(len(order), 0, -1)
    # The longest waits rest on too few rows to move the curve.
    counts = defective[order] & (waited[order] <= HORIZON) & (at_risk >= 0.1 * len(order))
    found = np.concatenate([[0], 1 - np.cumprod(1 - counts / (at_risk + 1))])
    if not found[-1]:
        return np.ones(len(ages))
    shares = found[np.searchsorted(waited[order], ages, side="right")] / found[-1]
    return np.asarray(np.maximum(shares, 0.02))
