"""What a user can choose about training. Importing this needs no torch."""

from dataclasses import dataclass
from pathlib import Path

from models.ada4dp.config import Profile


@dataclass(frozen=True)
class TrainOptions:
    profile: Profile | None = None  # by default `full` on a GPU and `compact` on a CPU
    device: str | None = None
    budget: float | None = None  # minutes for Ada4DP; by default it grows with the repository
    seed: int = 0
    start_from: Path | None = None  # a pooled model to use in place of the built-in one
