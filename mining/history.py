"""What one pass over a repository's history finds."""

from array import array
from dataclasses import dataclass, field

import numpy as np

from mining.cache import Cache
from mining.features.table import FEATURES
from mining.records import Change, DiffShape, Verdict
from mining.summary import NEVER, Summary
from mining.szz import Link


@dataclass(frozen=True)
class History:
    """`verdicts` and `shapes` have an entry for each change; `paths` to `features`, each touch."""

    changes: list[Change] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)
    links: list[Link] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    blobs: list[str | None] = field(default_factory=list)  # None where the touch removes the file
    written: list["array[int]"] = field(default_factory=list)  # lines of new code, counted from 1
    features: np.ndarray = field(default_factory=lambda: np.zeros((0, len(FEATURES)), np.float32))
    shapes: list[DiffShape] = field(default_factory=list)
    # For measuring this history's versions: where to keep results, and files parsed ahead of time.
    cache: Cache = field(default_factory=Cache)
    parsed: dict[str, bytes] = field(default_factory=dict)

    @property
    def rows(self) -> np.ndarray:
        """The touches that leave a file to review."""
        return np.flatnonzero([blob is not None for blob in self.blobs])

    @property
    def defective(self) -> np.ndarray:
        """For each touch, whether a later fix blames it."""
        return np.asarray(np.array(self.summary.touches.fixed_by, np.int64) != NEVER)
