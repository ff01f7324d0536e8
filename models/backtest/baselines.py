"""Simple rivals, each fitted as a probability on what was known at the cut."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.features.table import COLUMN
from faultcast.mining.git.records import Change
from faultcast.mining.support.numbers import sigmoid, signed_log
from faultcast.models.backtest.labels import Row
from faultcast.models.training.labels import labels_at

# NS, NF, Entropy, LA, LD, LT, FIX, NDEV, AGE and NUC. `experience` adds EXP and SEXP.
_KAMEI = (
    *("change_modules", "change_files", "change_entropy", "lines_added", "lines_deleted"),
    *("file_lines", "change_is_fix", "file_authors", "days_since_change", "file_changes"),
)
_MIN_SLOPE = 1e-3  # so that more lines or more fixes never rank lower


def baseline_scores(
    known: Dataset, changes: Sequence[Change], scored: Sequence[Row], features: np.ndarray
) -> dict[str, np.ndarray]:
    """Each baseline's predictions for the `scored` rows, which belong to the later `changes`."""
    labels = labels_at(known, len(known.changes) - 1, code_only=False)  # as the test rows are
    rows, defective, weights = labels.edits, labels.defective, labels.weights
    earlier, later = signed_log(known.features[rows]), signed_log(features)

    def by_count(name: str) -> np.ndarray:
        column = COLUMN[name]
        fitted = LogisticRegression().fit(earlier[:, [column]], defective, weights)
        slope = max(fitted.coef_[0, 0], _MIN_SLOPE)
        return sigmoid(fitted.intercept_[0] + slope * later[:, column])

    commits, change_of = known.history.commits, known.history.edits.change
    known_rows = [
        (commits[change], path) for change, path in zip(change_of, known.paths, strict=True)
    ]
    practice = signed_log(experience([*known.changes, *changes], [*known_rows, *scored]))
    columns = [COLUMN[name] for name in _KAMEI]
    kamei = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500)).fit(
        np.hstack([earlier[:, columns], practice[rows]]),
        defective,
        logisticregression__sample_weight=weights,
    )
    return {
        "base_rate": np.full(len(scored), np.average(defective, weights=weights)),
        "hotspot": by_count("recent_fixes"),
        "lines_added_risk": by_count("lines_added"),
        "kamei": kamei.predict_proba(np.hstack([later[:, columns], practice[len(known_rows) :]]))[
            :, 1
        ],
    }


def experience(changes: Sequence[Change], rows: Sequence[Row]) -> np.ndarray:
    """[rows, 2]: the author's earlier changes, anywhere and to this file."""
    made: Counter[object] = Counter()
    before = {}
    for change in changes:
        before[change.commit] = change.author, made[change.author]
        made[change.author] += 1
    found = []
    for commit, path in rows:
        author, anywhere = before[commit]
        found.append((anywhere, made[author, path]))
        made[author, path] += 1
    return np.array(found)
