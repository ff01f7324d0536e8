"""What a user can choose about training. Importing this needs no torch."""

import math
from pathlib import Path
from typing import get_args

from msgspec import Struct

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scorers.interface import Profile

MAX_SEED = 2**31


class TrainOptions(Struct, frozen=True):
    profile: Profile | None = None  # by default `full` on a GPU and `compact` on a CPU
    device: str | None = None
    budget: float | None = None  # minutes for Ada4DP; by default it grows with the repository
    seed: int = 0
    start_from: Path | None = None  # a pooled model to use in place of the built-in one

    def __post_init__(self) -> None:
        if self.profile not in (None, *get_args(Profile)):
            raise FaultcastError(f"There is no profile {self.profile!r}. Choose compact or full.")
        if self.budget is not None and not 0 < self.budget < math.inf:
            raise FaultcastError(
                f"A budget of {self.budget} is not possible. Give minutes above 0."
            )
        if not 0 <= self.seed <= MAX_SEED:
            raise FaultcastError(f"The seed must lie between 0 and {MAX_SEED}.")
