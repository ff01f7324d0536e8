"""Puts the feature groups side by side. Training and scoring both read changes through here."""

from collections.abc import Sequence

import numpy as np

from faultcast.mining.features.coupling import CouplingFeatures, companions, coupling_features
from faultcast.mining.features.diff import (
    ChangeFeatures,
    DiffFeatures,
    ShareFeatures,
    change_features,
    diff_features,
    share_features,
)
from faultcast.mining.features.past import FileFeatures, LineFeatures, file_features, line_features
from faultcast.mining.features.syntax import SyntaxFeatures, syntax_features
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import History

# Each of these is also given as a share of its highest value among the change's files.
_COMPARED = ("code_added", "branches", "new_tokens", "calls", "file_lines", "recent_fixes")

GROUPS = {
    "diff": DiffFeatures._fields,
    "change": ChangeFeatures._fields + ShareFeatures._fields,
    "syntax": SyntaxFeatures._fields,
    "history": FileFeatures._fields,
    "lines": LineFeatures._fields,
    "coupling": CouplingFeatures._fields,
    "relative": tuple(f"relative_{name}" for name in _COMPARED),
}
FEATURES = tuple(name for names in GROUPS.values() for name in names)
COLUMN = {name: number for number, name in enumerate(FEATURES)}


def feature_rows(history: History, traced: TracedChange) -> np.ndarray:
    """[edits, features], from the history as it stands before the change."""
    if not traced.edits:
        return np.zeros((0, len(FEATURES)), np.float32)
    now, whole, changed = traced.clock.elapsed, change_features(traced), traced.changed_files
    rows = [
        diff_features(edit)
        + whole
        + share
        + syntax_features(edit)
        + file_features(history, file, edit.patch.path, now)
        + line_features(history, edit, now)
        + coupling_features(companions(history, file), changed)
        for edit, file, share in zip(
            traced.edits, traced.files, share_features(traced), strict=True
        )
    ]
    table = np.array(rows, np.float32)
    compared = table[:, [COLUMN[name] for name in _COMPARED]] + np.float32(0.1)
    return np.hstack([table, compared / compared.max(axis=0)])


def columns_of(names: Sequence[str]) -> list[int]:
    """Where the features that a stored model names stand in today's table."""
    if unknown := [name for name in names if name not in COLUMN]:
        raise ValueError(f"it uses the unknown feature {unknown[0]}")
    return [COLUMN[name] for name in names]
