"""Simple rivals, each fitted as a probability on what was known at the cut."""

from collections import Counter

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.features.table import COLUMN
from faultcast.mining.history.state import History
from faultcast.mining.support.numbers import sigmoid, signed_log
from faultcast.models.training.labels import labels_at

# NS, NF, Entropy, LA, LD, LT, FIX, NDEV, AGE and NUC. `experience` adds EXP and SEXP.
_KAMEI = (
    *("change_modules", "change_files", "change_entropy", "lines_added", "lines_deleted"),
    *("file_lines", "change_is_fix", "file_authors", "days_since_change", "file_changes"),
)
_MIN_SLOPE = 1e-3  # so that more lines or more fixes never rank lower


def baseline_scores(
    known: Dataset, history: History, edits: np.ndarray, features: np.ndarray
) -> dict[str, np.ndarray]:
    """Columns for the later `edits`. `history` carries on where `known` ends."""
    labels = labels_at(known, len(known.changes) - 1, new_code_only=False)  # as the test rows are
    rows, defective, weights = labels.edits, labels.defective, labels.weights
    earlier, later = signed_log(known.features[rows]), signed_log(features)

    def by_count(name: str) -> np.ndarray:
        column = COLUMN[name]
        fitted = LogisticRegression().fit(earlier[:, [column]], defective, weights)
        slope = max(fitted.coef_[0, 0], _MIN_SLOPE)
        return sigmoid(fitted.intercept_[0] + slope * later[:, column])

    columns, practice = [COLUMN[name] for name in _KAMEI], signed_log(experience(history))
    kamei = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500)).fit(
        np.hstack([earlier[:, columns], practice[rows]]),
        defective,
        logisticregression__sample_weight=weights,
    )
    return {
        "base_rate": np.full(len(edits), np.average(defective, weights=weights)),
        "hotspot": by_count("recent_fixes"),
        "lines_added_risk": by_count("lines_added"),
        "kamei": kamei.predict_proba(np.hstack([later[:, columns], practice[edits]]))[:, 1],
    }


def experience(history: History) -> np.ndarray:
    """[edits, 2]: the author's earlier changes, anywhere and to this file."""
    changes: Counter[int] = Counter()
    edits: Counter[tuple[int, int]] = Counter()
    rows = []
    for change, author in enumerate(history.changes.author):
        files = [(author, history.edits.file[edit_id]) for edit_id in history.edits_of(change)]
        rows += [(changes[author], edits[file]) for file in files]
        changes[author] += 1
        edits.update(files)
    return np.array(rows)
