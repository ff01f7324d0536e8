"""Which of a change's checks are worth a reviewer's time, and in what order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from faultcast.mining.evidence.inspecting import Check, CheckFeatures
from faultcast.mining.features.table import columns_of
from faultcast.mining.support.arrays import Arrays
from faultcast.mining.support.numbers import sigmoid
from faultcast.models.trees.arrays import Trees
from faultcast.syntax.differences.findings import Kind

MAX_CHECKS = 3
# A low-risk change shows only the checks that are this likely, or of a kind that is always told.
LIKELY = 0.1
_ALWAYS_TOLD = {
    *(Kind.GUARD_REMOVED, Kind.VALIDATION_REMOVED, Kind.LOCK_REMOVED, Kind.CLEANUP_REMOVED),
    *(Kind.ANNOTATION_REMOVED, Kind.BRANCH_REMOVED, Kind.BOUND_CHANGED, Kind.EXIT_ADDED),
    *(Kind.EXCEPTION_SWALLOWED, Kind.ORDER_CHANGED, Kind.FIX_UNDONE, Kind.COPY_MISSED),
}
_OF_THE_EDIT = (
    *("code_added", "code_deleted", "inner_lines", "inner_branches", "change_inner_lines"),
    *("change_files", "change_is_fix", "change_is_tidying", "test_files", "busy_with_fixes"),
    "usual_fix_share",
)
CHECK_FEATURES = (*(kind.value for kind in Kind), *CheckFeatures._fields, *_OF_THE_EDIT)


def check_rows(checks: Sequence[Check], edit_rows: np.ndarray) -> np.ndarray:
    """[checks, CHECK_FEATURES]. `edit_rows` holds the features of each one's edit."""
    own = [[*(check.kind is kind for kind in Kind), *check.features] for check in checks]
    table = np.array(own, np.float32).reshape(-1, len(CHECK_FEATURES) - len(_OF_THE_EDIT))
    return np.hstack([table, edit_rows[:, columns_of(_OF_THE_EDIT)]])


@dataclass(frozen=True)
class CheckOrder:
    trees: Trees

    def chances(self, rows: np.ndarray) -> np.ndarray:
        """That a fix will have to mend the code that each check is about."""
        return sigmoid(self.trees.total(rows))

    def to_arrays(self) -> Arrays:
        return self.trees.to_arrays()

    @classmethod
    def from_arrays(cls, stored: Mapping[str, np.ndarray]) -> Self:
        return cls(Trees.from_arrays(stored))


def choose_checks(checks: Sequence[Check], chances: np.ndarray, is_low: bool) -> list[Check]:
    chosen: list[Check] = []
    for at in np.argsort(-chances, kind="stable"):
        check = checks[at]
        is_telling = check.kind in _ALWAYS_TOLD
        if is_low and not is_telling and chances[at] < LIKELY:
            continue
        repeated = [place for place, other in enumerate(chosen) if _repeats(check, other)]
        if not repeated:
            chosen.append(check)
        elif is_telling and len(repeated) == 1 and chosen[repeated[0]].kind not in _ALWAYS_TOLD:
            chosen[repeated[0]] = check  # it says more about the same place
    return chosen[:MAX_CHECKS]


def _repeats(check: Check, other: Check) -> bool:
    overlaps = check.path == other.path and check.start <= other.end and other.start <= check.end
    return overlaps or check.text == other.text
