"""The one rule by which a trained part may replace a built-in one.

Its gain on later rows must be more than luck explains. Rows are not independent: the files of one
change share a fate, and so do the changes of one season. So the rows are cut into blocks of
neighbours, and the gain is compared with how much it varies from block to block (a t-test).
"""

import numpy as np
from msgspec import Struct
from scipy.special import stdtrit

from faultcast.models.training.labels import Labels

_LUCKY_WINS = 0.01  # the accepted chance that any challenger wins without being better
_MOST_BLOCKS, _FEWEST_BLOCKS = 10, 5
_ROUNDING = 1e-9


class Contest(Struct, frozen=True):
    """Labelled rows that neither the holder nor a challenger has learned from."""

    labels: Labels
    groups: np.ndarray  # such as each row's change; neighbouring groups have close numbers
    challengers: int = 1  # each one is another chance of a lucky win

    def ranks_better(self, challenger: np.ndarray, holder: np.ndarray) -> bool:
        """Whether the challenger's scores have a higher AUC, beyond luck."""
        defective, weights = self.labels.defective, self.labels.weights
        if defective.all() or not defective.any():
            return False
        shares = weights / np.where(defective, weights[defective].sum(), weights[~defective].sum())
        gains = self._pairs_in_order(challenger, shares) - self._pairs_in_order(holder, shares)
        gain = (shares * gains)[defective].sum()
        return self._is_beyond_luck(gain, shares * (gains - gain))

    def gives_truer_chances(self, challenger: np.ndarray, holder: np.ndarray) -> bool:
        """Whether the challenger's chances have a lower squared error, beyond luck."""
        defective, shares = self.labels.defective, self.labels.weights / self.labels.weights.sum()
        gains = (holder - defective) ** 2 - (challenger - defective) ** 2
        gain = shares @ gains
        return self._is_beyond_luck(gain, shares * (gains - gain))

    def _pairs_in_order(self, scores: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """For each row, the share of the other class that it is rightly ordered with.

        The mean over either class is the AUC (DeLong's placement values).
        """
        defective, placed = self.labels.defective, np.empty(len(scores))
        for own, signed in ((defective, scores), (~defective, -scores)):
            order = np.argsort(signed[~own])
            others, below = signed[~own][order], np.append(0, shares[~own][order].cumsum())
            first, last = (others.searchsorted(signed[own], side) for side in ("left", "right"))
            placed[own] = (below[first] + below[last]) / 2  # a tie counts half
        return placed

    def _is_beyond_luck(self, gain: float, deviations: np.ndarray) -> bool:
        """`deviations` holds how far each row pulls the gain from its mean."""
        with_defects = np.unique(self.groups[self.labels.defective])
        blocks = min(_MOST_BLOCKS, len(with_defects))
        if blocks < _FEWEST_BLOCKS:
            return False
        # Each block holds about the same number of groups with a defect.
        starts = [part[0] for part in np.array_split(with_defects, blocks)[1:]]
        sums = np.bincount(np.searchsorted(starts, self.groups, "right"), deviations)
        standard_error = np.sqrt(sums @ sums * blocks / (blocks - 1))
        margin = stdtrit(blocks - 1, 1 - _LUCKY_WINS / self.challengers)
        return bool(gain > margin * standard_error + _ROUNDING)
