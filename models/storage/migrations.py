"""Brings a model of an older format up to today's, in memory. The folder is never altered.

Each step spells out its names and numbers, because the rest of the code moves on.
"""

from collections.abc import Callable

import numpy as np

from faultcast.models.storage.manifest import FORMAT, Manifest
from faultcast.models.storage.parts import StoredParts


def migrate(manifest: Manifest, parts: StoredParts) -> Manifest:
    for stored_format in range(manifest.format, FORMAT):
        manifest = _STEPS[stored_format](manifest, parts)
    return manifest.model_copy(update={"format": FORMAT})


def _from_1(manifest: Manifest, parts: StoredParts) -> Manifest:
    """Format 1 went by position. Format 2 names every feature and every scorer's output."""
    scorers = {"ldfr": ("ldfr_file", "ldfr_change"), "ada4dp": ("ada4dp_file", "ada4dp_change")}
    ranker = parts.arrays("ranker.npz")
    ranker["scorer_outputs"] = np.array([*scorers["ldfr"], *scorers["ada4dp"]])
    ranker["scorer_weights"] = ranker.pop("paper_weights")
    ranker["regression_weights"], ranker["joining"] = np.zeros_like(ranker["weights"]), np.zeros(0)
    if manifest.kind != "trained":
        ranker["scorer_outputs"] = ranker["scorer_weights"] = np.zeros(0)
        return manifest
    parts.arrays("ldfr-change.npz")["columns"] = ranker["features"]
    history = parts.arrays("summary.npz")
    history["EditTable"], history["file_edits"] = map(history.pop, ("TouchTable", "file_touches"))
    # Edits gained a column, lines' states two bits, and files a memory of their deleted lines.
    history["EditTable"] = np.vstack([history["EditTable"], np.ones_like(history["EditTable"][:1])])
    marks = history["marks"].astype(np.int32)
    history["marks"] = marks >> 3 << 5 | (marks & 0b100) << 2 | marks & 0b011
    history["gone"] = np.zeros((0, 3), np.int64)
    return manifest.model_copy(update={"scorers": scorers})


def _from_2(manifest: Manifest, parts: StoredParts) -> Manifest:
    """Format 2 also held a model of the order of checks. That file is no longer read."""
    return manifest


_STEPS: dict[int, Callable[[Manifest, StoredParts], Manifest]] = {1: _from_1, 2: _from_2}
