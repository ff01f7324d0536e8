"""Puts the feature groups side by side. Training and scoring both read changes through here."""

from collections.abc import Sequence

import numpy as np

from faultcast.mining.features.activity import ActivityFeatures, activity_features
from faultcast.mining.features.coupling import CouplingFeatures, coupling_features
from faultcast.mining.features.diff import (
    ChangeFeatures,
    DiffFeatures,
    ShareFeatures,
    change_features,
    diff_features,
    share_features,
)
from faultcast.mining.features.past import FileFeatures, LineFeatures, file_features, line_features
from faultcast.mining.features.rework import (
    LANGUAGE_FEATURES,
    ReworkFeatures,
    language_features,
    rework_features,
)
from faultcast.mining.features.syntax import (
    SyntaxFeatures,
    Tally,
    removed_code,
    syntax_features,
    written_code,
)
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import History
from faultcast.mining.timeline.timeline import Timeline

# Each of these is also given as a share of its highest value among the change's files.
_COMPARED = ("code_added", "branches", "new_tokens", "calls", "file_lines", "recent_fixes")
# Each of these is also given as its sum over the change's files.
_SUMMED = ("inner_lines", "inner_branches", "is_new")

GROUPS = {
    "diff": DiffFeatures._fields,
    "change": ChangeFeatures._fields + ShareFeatures._fields,
    "syntax": SyntaxFeatures._fields,
    "history": FileFeatures._fields,
    "lines": LineFeatures._fields,
    "coupling": CouplingFeatures._fields,
    "relative": tuple(f"relative_{name}" for name in _COMPARED),
    "rework": ReworkFeatures._fields,
    "summed": tuple(f"change_{name}" for name in _SUMMED),
    "activity": ActivityFeatures._fields,
    "language": LANGUAGE_FEATURES,
}
FEATURES = tuple(name for names in GROUPS.values() for name in names)
COLUMN = {name: number for number, name in enumerate(FEATURES)}
# These need every line of the history traced. The others need the change and the timeline.
TRACED_FEATURES = frozenset(
    [*GROUPS["history"], *GROUPS["lines"], *GROUPS["coupling"], "relative_recent_fixes"]
)
_NOT_TRACED = (0,) * sum(len(GROUPS[group]) for group in ("history", "lines", "coupling"))
_RELATIVE, _SUMS = (
    slice(COLUMN[names[0]], COLUMN[names[-1]] + 1)
    for names in (GROUPS["relative"], GROUPS["summed"])
)


def feature_rows(
    traced: TracedChange,
    timeline: Timeline,
    before: int,
    history: History | None,
    average_fixes: bool = False,
) -> np.ndarray:
    """A row of features for each edit, from the first `before` changes of the timeline.

    `history` stands just before the change. Without it, TRACED_FEATURES are 0.
    """
    if not traced.edits or traced.change.joins:
        return np.zeros((len(traced.edits), len(FEATURES)), np.float32)
    whole, changed = change_features(traced), traced.changed_files
    now = timeline.clock(before).after(traced.change).elapsed
    old_paths = [edit.patch.old_path for edit in traced.edits]
    shares = share_features(traced)
    activities = activity_features(timeline, old_paths, before, now, average_fixes)
    rows = []
    for edit, file, share, activity in zip(
        traced.edits, traced.files, shares, activities, strict=True
    ):
        new, old = (Tally(edit.language, code(edit)) for code in (written_code, removed_code))
        past: tuple[float, ...] = _NOT_TRACED
        if history:
            past = (
                file_features(history, file, edit.patch.path, traced.clock.elapsed)
                + line_features(history, edit, traced.clock.elapsed)
                + coupling_features(history, file, changed)
            )
        rows.append(
            diff_features(edit)
            + whole
            + share
            + syntax_features(edit, new, old)
            + past
            + (0,) * len(_COMPARED)
            + rework_features(edit, new, old)
            + (0,) * len(_SUMMED)
            + activity
            + language_features(edit.patch.path)
        )
    table = np.array(rows, np.float32)
    compared = table[:, columns_of(_COMPARED)] + np.float32(0.1)
    table[:, _RELATIVE] = compared / compared.max(axis=0)
    table[:, _SUMS] = table[:, columns_of(_SUMMED)].sum(axis=0)
    return table


def columns_of(names: Sequence[str]) -> list[int]:
    """Where the features that a stored model names stand in today's table."""
    if unknown := [name for name in names if name not in COLUMN]:
        raise ValueError(f"it uses the unknown feature {unknown[0]}")
    return [COLUMN[name] for name in names]
