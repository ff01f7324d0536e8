"""Turns a risk into low, medium or high, by comparison with recent changes."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from faultcast.models.ranker.model import RISK_WITHOUT_NEW_CODE, combine_risks

Level = Literal["low", "medium", "high"]

RECENT_CHANGES = 300
MIN_CHANGES = 20  # with fewer, the pool's levels are used
HIGH_SHARE = 0.1
MEDIUM_SHARE = 0.3  # of changes that are medium or high
_MAX_LOW = 0.4  # even where most changes are riskier, more than this is not called low
_MIN_THRESHOLD = 4 * RISK_WITHOUT_NEW_CODE


class Levels(BaseModel, frozen=True):
    usual: float
    medium: float
    high: float

    @classmethod
    def of(cls, changes: Sequence[np.ndarray], overlap: float) -> "Levels":
        """`changes` holds the risks of each change's files."""
        risks = [combine_risks(files, overlap) for files in changes]
        cuts = np.quantile(risks, [1 - MEDIUM_SHARE, 1 - HIGH_SHARE])
        medium, high = np.maximum(cuts, _MIN_THRESHOLD).tolist()
        return cls(usual=float(np.mean(risks)), medium=min(medium, _MAX_LOW), high=high)

    def level(self, risk: float) -> Level:
        return "high" if risk > self.high else "medium" if risk > self.medium else "low"

    def file_levels(self, risks: np.ndarray, change_risk: float) -> list[Level]:
        """The riskiest file has its change's level, and the others are scaled in step with it."""
        top = float(risks.max(initial=RISK_WITHOUT_NEW_CODE))
        return [
            self.level(change_risk if risk == top else change_risk * risk / top)
            for risk in risks.tolist()
        ]
