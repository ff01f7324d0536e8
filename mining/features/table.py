"""Puts the feature groups side by side. Training and scoring both read changes through here."""

import numpy as np

from mining.features.coupling import CouplingFeatures, companions, coupling_features
from mining.features.diff import (
    ChangeFeatures,
    DiffFeatures,
    ShareFeatures,
    change_features,
    diff_features,
    share_features,
)
from mining.features.past import FileFeatures, LineFeatures, file_features, line_features
from mining.features.syntax import SyntaxFeatures, syntax_features
from mining.steps import Step
from mining.summary import Summary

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


def feature_rows(summary: Summary, step: Step) -> np.ndarray:
    """[edits, features], from the summary as it stands before the step."""
    if not step.edits:
        return np.zeros((0, len(FEATURES)), np.float32)
    now, whole, changed = step.clock.elapsed, change_features(step), step.changed_files
    rows = [
        diff_features(edit)
        + whole
        + share
        + syntax_features(edit)
        + file_features(summary, file, edit.patch.path, now)
        + line_features(summary, edit, now)
        + coupling_features(companions(summary, file), changed)
        for edit, file, share in zip(step.edits, step.files, share_features(step), strict=True)
    ]
    table = np.array(rows, np.float32)
    compared = table[:, [COLUMN[name] for name in _COMPARED]] + np.float32(0.1)
    return np.hstack([table, compared / compared.max(axis=0)])
