"""The ranker's training rows, with labels as they stood at a given change.

A recent row is not clean merely because no fix has come yet. A row with no fix is weighted by the
share of defects that this repository finds within the row's age.
"""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.features.table import COLUMN
from faultcast.mining.history.state import NEVER
from faultcast.mining.support.times import YEAR

HORIZON = 5 * YEAR  # by this age a row counts in full
_MIN_AT_RISK = 0.1  # of all rows
_MIN_SHARE = 0.02  # so that the newest rows still count a little


class Labels(Struct, frozen=True):
    edits: np.ndarray
    defective: np.ndarray
    weights: np.ndarray
    ages: np.ndarray

    @property
    def recent(self) -> "Labels":
        """The same labels with older rows weighing less, since the rate of defects drifts."""
        return replace(self, weights=self.weights * 0.5 ** (self.ages / YEAR))

    def where(self, keep: np.ndarray) -> "Labels":
        return Labels(self.edits[keep], self.defective[keep], self.weights[keep], self.ages[keep])


def labels_at(
    dataset: Dataset, last_change: int, code_only: bool = True, fixed_by: np.ndarray | None = None
) -> Labels:
    """Label the edits up to `last_change`, without sweeps, using no later fix.

    `fixed_by` is another labeller's word on each edit.
    """
    history = dataset.history
    times, change = np.array(history.changes.time), np.array(history.edits.change)
    wanted = (change <= last_change) & ~np.array(history.changes.discounted, bool)[change]
    if code_only:
        wanted &= dataset.features[:, COLUMN["tokens_differ"]] > 0
    edits = np.intersect1d(np.flatnonzero(wanted), dataset.reviewable)
    fixed_by = np.array(history.edits.fixed_by if fixed_by is None else fixed_by)[edits]
    defective = (fixed_by != NEVER) & (fixed_by <= last_change)
    ages = times[last_change] - times[change[edits]]
    waited = np.where(defective, times[fixed_by] - times[change[edits]], ages)
    weights = np.where(defective, 1.0, found_share(waited, defective, ages))
    return Labels(edits, defective, weights, ages)


def found_share(waited: np.ndarray, defective: np.ndarray, ages: np.ndarray) -> np.ndarray:
    """The share of defects found by each of `ages`: a Kaplan-Meier curve that ends at 1."""
    order = np.lexsort((~defective, waited))
    at_risk = np.arange(len(order), 0, -1)
    # The longest waits rest on too few rows to move the curve.
    counts = defective[order] & (waited[order] <= HORIZON) & (at_risk >= _MIN_AT_RISK * len(order))
    found = np.concatenate([[0], 1 - np.cumprod(1 - counts / (at_risk + 1))])
    if not found[-1]:
        return np.ones(len(ages))
    shares = found[np.searchsorted(waited[order], ages, side="right")] / found[-1]
    return np.asarray(np.maximum(shares, _MIN_SHARE))
