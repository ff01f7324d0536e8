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
    if manifest.kind != "trained":
        ranker["scorer_outputs"] = ranker["scorer_weights"] = np.zeros(0)
        return manifest
    parts.arrays("ldfr-change.npz")["columns"] = ranker["features"]
    history = parts.arrays("summary.npz")
    history["EditTable"], history["file_edits"] = map(history.pop, ("TouchTable", "file_touches"))
    return manifest.model_copy(update={"scorers": scorers})


_STEPS: dict[int, Callable[[Manifest, StoredParts], Manifest]] = {1: _from_1}
