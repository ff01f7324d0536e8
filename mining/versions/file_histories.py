"""Each file's history as of a version, and what fixes did to it in the year after."""

import numpy as np

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.history.state import NEVER
from faultcast.mining.support.times import DAY, YEAR
from faultcast.mining.versions.choosing import Version
from faultcast.mining.versions.measuring import METRIC_COLUMNS, MeasuredVersion

HORIZON = YEAR
PLAN_SHARE = 0.2  # of all lines, that a reading plan holds
_OPENING_LINES = 10  # opening a file costs as much as reading this many lines
_HALF_LIVES = {"month": 30 * DAY, "half_year": 180 * DAY, "two_years": 2 * YEAR}
_SETTLING = YEAR  # the half-life of an edit's risk that no fix has claimed
_RECENT = 60 * DAY  # the same for `recent_risk`
_NEVER_DAYS = 9999.0  # since something that has not happened
HISTORY_COLUMNS = (
    "lines",
    *(f"{what}_{when}" for when in _HALF_LIVES for what in ("changes", "fixes")),
    *("changes_last_year", "fixes_last_year", "all_changes", "all_fixes", "times_blamed"),
    *("age_days", "idle_days", "days_since_fix", "unsettled_risk", "recent_risk", "risk_written"),
    *("folder_changes", "folder_fixes", "folder_files"),
    *("lines_place", "changes_place", "fixed_share", "changed_share", "fixes_trend"),
)


class FileHistories:
    def __init__(self, dataset: Dataset) -> None:
        history = dataset.history
        self._files, self.times = len(history.files), np.array(history.changes.time)
        self._change, self._file = np.array(history.edits.change), np.array(history.edits.file)
        self._fixed_by = np.array(history.edits.fixed_by)
        is_counted = ~np.array(history.changes.discounted, bool)[self._change]
        self._counts = is_counted & np.array(history.edits.changes_code, bool)
        self._is_fix = self._counts & np.array(history.changes.is_fix, bool)[self._change]

    def has_a_full_year(self, version: Version) -> bool:
        return bool(self.times[-1] - self.times[version.change] >= HORIZON)

    def fixed_within_a_year(
        self, version: MeasuredVersion, is_fix: np.ndarray | None = None
    ) -> np.ndarray:
        """Which files a fix touched. `is_fix` replaces Faultcast's own label of each change."""
        fixes = self._is_fix if is_fix is None else self._counts & is_fix[self._change]
        soon = self.times[self._change] <= self.times[version.change] + HORIZON
        return np.isin(version.files, self._file[fixes & soon & (self._change > version.change)])

    def table(self, version: MeasuredVersion, risks: np.ndarray) -> np.ndarray:
        """[files, HISTORY_COLUMNS], knowing nothing after the version. `risks` are the edits'."""
        known = slice(int(np.searchsorted(self._change, version.change, "right")))
        file, counts, is_fix = self._file[known], self._counts[known], self._is_fix[known]
        age = self.times[version.change] - self.times[self._change[known]]
        fixed_by, risks = self._fixed_by[known], risks[known] * counts
        is_blamed = (fixed_by != NEVER) & (fixed_by <= version.change)

        def total(weights: np.ndarray) -> np.ndarray:
            return np.bincount(file, weights, self._files)[version.files]

        def days(pick: np.ufunc, among: np.ndarray, otherwise: float) -> np.ndarray:
            found = np.full(self._files, otherwise)
            pick.at(found, file[among], age[among] / DAY)
            return found[version.files]

        columns = {"lines": version.metrics[:, METRIC_COLUMNS.index("loc")]}
        for when, half_life in _HALF_LIVES.items():
            weight = 0.5 ** (age / half_life)
            columns |= {
                f"changes_{when}": total(counts * weight),
                f"fixes_{when}": total(is_fix * weight),
            }
        last_year = age < YEAR
        changes, fixes = total(counts & last_year), total(is_fix & last_year)
        folders = [path.rpartition("/")[0] for path in version.paths]
        _, folder = np.unique(folders, return_inverse=True)
        beside = np.bincount(folder)[folder]
        columns |= {
            "changes_last_year": changes,
            "fixes_last_year": fixes,
            "all_changes": total(counts),
            "all_fixes": total(is_fix),
            "times_blamed": total(is_blamed),
            "age_days": days(np.maximum, age >= 0, 0.0),
            "idle_days": days(np.minimum, counts, _NEVER_DAYS),
            "days_since_fix": days(np.minimum, is_fix, _NEVER_DAYS),
            "unsettled_risk": total(risks * ~is_blamed * 0.5 ** (age / _SETTLING)),
            "recent_risk": total(risks * ~is_blamed * 0.5 ** (age / _RECENT)),
            "risk_written": total(risks),
            "folder_changes": np.bincount(folder, columns["changes_half_year"])[folder] / beside,
            "folder_fixes": np.bincount(folder, columns["fixes_two_years"])[folder] / beside,
            "folder_files": beside,
            "lines_place": places(columns["lines"]),
            "changes_place": places(columns["changes_half_year"]),
            "fixed_share": np.array(np.mean(fixes > 0)),
            "changed_share": np.array(np.mean(changes > 0)),
            "fixes_trend": (columns["fixes_half_year"].sum() + 1)
            / (columns["fixes_two_years"].sum() + 4),
        }
        in_order = np.broadcast_arrays(*(columns[name] for name in HISTORY_COLUMNS))
        return np.column_stack(in_order).astype(np.float32)


def plan_order(scores: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """The order that finds the most for each line read."""
    return np.argsort(-scores / (lines + _OPENING_LINES), kind="stable")


def places(values: np.ndarray) -> np.ndarray:
    """For each value, the share of all that lie below it."""
    return np.searchsorted(np.sort(values), values) / len(values)
