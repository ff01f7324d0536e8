"""What one pass over a repository's history finds."""

from array import array

import numpy as np
from msgspec import Struct, field

from faultcast.mining.features.table import FEATURES
from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.git.records import Change
from faultcast.mining.history.state import NEVER, History
from faultcast.mining.history.szz import Link
from faultcast.mining.timeline.timeline import Timeline


class Dataset(Struct):
    """A mined history. Its lists have an entry for each change or, from `paths` on, each edit."""

    changes: list[Change] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    history: History = field(default_factory=History)
    timeline: Timeline = field(default_factory=Timeline)
    links: list[Link] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    blobs: list[str | None] = field(default_factory=list)  # None once it is no production code
    old_blobs: list[str | None] = field(default_factory=list)
    is_read: list[bool] = field(default_factory=list)
    written: list["array[int]"] = field(default_factory=list)  # lines of new code, counted from 1
    features: np.ndarray = field(default_factory=lambda: np.zeros((0, len(FEATURES)), np.float32))
    shapes: list[DiffShape] = field(default_factory=list)

    @property
    def reviewable(self) -> np.ndarray:
        """The edits that a reviewer is shown."""
        return np.flatnonzero(self.is_read)

    @property
    def defective(self) -> np.ndarray:
        """For each edit, whether a later fix blames it."""
        return np.asarray(np.array(self.history.edits.fixed_by, np.int64) != NEVER)
