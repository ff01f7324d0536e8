"""Tries ways to adapt the ranker on earlier changes, and keeps one only if it wins on later ones.

Each is fitted on labels as they stood when the later period began.
"""

import numpy as np
from msgspec import Struct
from sklearn.metrics import roc_auc_score

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.features.table import COLUMN
from faultcast.models.ranker.model import Ranker
from faultcast.models.storage.manifest import BUILT_IN, Validation
from faultcast.models.training.changes import fit_joining, labelled_changes
from faultcast.models.training.contest import Contest
from faultcast.models.training.fitting import adapt
from faultcast.models.training.labels import Labels, labels_at

PENALTIES = {"recalibrated": None, "adjusted": 2500.0, "strongly adjusted": 600.0}
MIN_VALIDATION_DEFECTS = 5
_EARLIER_SHARE = 0.75  # of the evidence


class Choice(Struct, frozen=True):
    name: str = BUILT_IN  # or a key of PENALTIES
    candidates: tuple[tuple[str, float], ...] = ()
    validation: Validation | None = None


def known_labels(base: Ranker, dataset: Dataset, last_change: int) -> Labels:
    labels = labels_at(dataset, last_change)
    return labels.where(base.knows(dataset.features[labels.edits]))


def fit_candidate(name: str, base: Ranker, dataset: Dataset, labels: Labels) -> Ranker:
    if name == BUILT_IN:
        return base
    ranker = adapt(base, dataset.features, labels, PENALTIES[name])
    rows, made_in = dataset.features[labels.edits], changes_of(dataset, labels)
    return fit_joining(ranker, labelled_changes(ranker, rows, made_in, labels.recent))


def can_judge(labels: Labels) -> bool:
    return bool(min(labels.defective.sum(), (~labels.defective).sum()) >= MIN_VALIDATION_DEFECTS)


def auc(labels: Labels, scores: np.ndarray) -> float:
    return float(roc_auc_score(labels.defective, scores, sample_weight=labels.weights))


def changes_of(dataset: Dataset, labels: Labels) -> np.ndarray:
    """The number of the change that made each labelled edit."""
    return np.asarray(np.array(dataset.history.edits.change)[labels.edits])


def _errors(ranker: Ranker, rows: np.ndarray, changes: np.ndarray, labels: Labels) -> np.ndarray:
    """The weighted squared errors of the files' risks, and of the whole changes' risks."""
    of_changes = sum(
        change.weight * (ranker.change_risk(change.table, change.risks) - change.defective) ** 2
        for change in labelled_changes(ranker, rows, changes, labels)
    )
    return np.array([labels.weights @ (ranker.risks(rows) - labels.defective) ** 2, of_changes])


def choose(base: Ranker, dataset: Dataset, labels: Labels) -> Choice:
    """The candidate that wins on the later changes, or else the built-in ranker."""
    evidence = np.cumsum(labels.weights) / labels.weights.sum()
    split = int(changes_of(dataset, labels)[np.searchsorted(evidence, _EARLIER_SHARE)])
    earlier = known_labels(base, dataset, split)
    later = labels.where(changes_of(dataset, labels) > split)
    if not can_judge(later):
        return Choice()
    rows, changes = dataset.features[later.edits], changes_of(dataset, later)
    rankers = {name: fit_candidate(name, base, dataset, earlier) for name in (*PENALTIES, BUILT_IN)}
    risks = {name: ranker.risks(rows) for name, ranker in rankers.items()}
    contest, untouched = Contest(later, changes, len(PENALTIES)), risks[BUILT_IN]

    def wins(name: str) -> bool:
        # Recalibrating keeps the order, so it can win only by giving truer chances.
        is_better = contest.ranks_better if PENALTIES[name] else contest.gives_truer_chances
        # Every candidate also moves the chances of files and of changes, which must not suffer.
        return is_better(risks[name], untouched) and all(
            _errors(rankers[name], rows, changes, later) <= _errors(base, rows, changes, later)
        )

    best = max(filter(wins, PENALTIES), key=lambda name: auc(later, risks[name]), default=BUILT_IN)
    return Choice(
        best,
        tuple((name, round(auc(later, risk), 4)) for name, risk in risks.items()),
        Validation(
            auc=auc(later, risks[best]),
            lines_added_auc=auc(later, rows[:, COLUMN["lines_added"]]),
            builtin_auc=auc(later, untouched),
            rows=len(rows),
            defective_rows=int(later.defective.sum()),
        ),
    )
