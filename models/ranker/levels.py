"""Turns a risk into low, medium or high, so that the word agrees with the numbers beside it."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from faultcast.models.ranker.model import LEAST_RISK

Level = Literal["low", "medium", "high"]

RECENT_CHANGES = 150
MIN_CHANGES = 20  # with fewer, the pool's levels are used
HIGH_SHARE = 0.1
MAX_LOW = 0.3  # even where most changes are riskier, more than this is not called low
MIN_HIGH = 0.3  # nor is less than this called high


class Levels(BaseModel, frozen=True):
    usual: float  # the mean risk of recent changes
    high: float  # what one in ten of them exceeded

    @classmethod
    def of(cls, risks: Sequence[float]) -> "Levels":
        # np.quantile would give the same, after a slow import.
        high = np.interp(1 - HIGH_SHARE, np.linspace(0, 1, len(risks)), np.sort(risks))
        return cls(usual=float(np.mean(risks)), high=float(high))

    def level(self, risk: float) -> Level:
        """The level of a risk. Low is up to the usual risk; high is rare and about twice that."""
        twice = 1 - (1 - self.usual) ** 2
        if risk > max(self.high, twice, MIN_HIGH):
            return "high"
        return "medium" if risk > max(min(self.usual, MAX_LOW), LEAST_RISK) else "low"
