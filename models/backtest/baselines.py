"""Simple rivals, each fitted as a probability on what was known at the cut."""

from collections import Counter

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mining.features.table import COLUMN
from mining.mine import History
from mining.summary import Summary
from models.ranker.labels import labels_at
from models.ranker.model import sigmoid, squash

# NS, NF, Entropy, LA, LD, LT, FIX, NDEV, AGE and NUC. `experience` adds EXP and SEXP.
_KAMEI = (
    *("change_modules", "change_files", "change_entropy", "lines_added", "lines_deleted"),
    *("file_lines", "change_is_fix", "file_authors", "days_since_change", "file_changes"),
)
_MIN_SLOPE = 1e-3  # so that more lines or more fixes never rank lower


def baseline_scores(
    known: History, summary: Summary, touches: np.ndarray, features: np.ndarray
) -> dict[str, np.ndarray]:
    """Columns for the later `touches`. `summary` carries on where `known` ends."""
    labels = labels_at(known, len(known.changes) - 1, new_code_only=False)  # as the test rows are
    rows, defective, weights = labels.touches, labels.defective, labels.weights
    earlier, later = squash(known.features[rows]), squash(features)

    def by_count(name: str) -> np.ndarray:
        column = COLUMN[name]
        fitted = LogisticRegression().fit(earlier[:, [column]], defective, weights)
        slope = max(fitted.coef_[0, 0], _MIN_SLOPE)
        return sigmoid(fitted.intercept_[0] + slope * later[:, column])

    columns, practice = [COLUMN[name] for name in _KAMEI], squash(experience(summary))
    kamei = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500)).fit(
        np.hstack([earlier[:, columns], practice[rows]]),
        defective,
        logisticregression__sample_weight=weights,
    )
    return {
        "base_rate": np.full(len(touches), np.average(defective, weights=weights)),
        "hotspot": by_count("recent_fixes"),
        "lines_added_risk": by_count("lines_added"),
        "kamei": kamei.predict_proba(np.hstack([later[:, columns], practice[touches]]))[:, 1],
    }


def experience(summary: Summary) -> np.ndarray:
    """[touches, 2]: the author's earlier changes, anywhere and to this file."""
    changes: Counter[int] = Counter()
    touches: Counter[tuple[int, int]] = Counter()
    rows = []
    for change, author in enumerate(summary.changes.author):
        files = [(author, summary.touches.file[touch]) for touch in summary.touches_of(change)]
        rows += [(changes[author], touches[file]) for file in files]
        changes[author] += 1
        touches.update(files)
    return np.array(rows)
