"""Tries ways to adapt the ranker on earlier changes, and keeps one only if it wins on later ones.

Each is fitted on labels as they stood when the later period began.
"""

import numpy as np
from msgspec import Struct
from sklearn.metrics import brier_score_loss, roc_auc_score

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.features.table import COLUMN
from faultcast.models.ranker.model import Ranker
from faultcast.models.storage.manifest import BUILT_IN, Validation
from faultcast.models.training.changes import fit_joining, labelled_changes
from faultcast.models.training.fitting import adapt
from faultcast.models.training.labels import Labels, labels_at

PENALTIES = {"recalibrated": None, "adjusted": 2500.0, "strongly adjusted": 600.0}
MIN_VALIDATION_DEFECTS = 5
_EARLIER_SHARE = 0.75  # of the evidence
_MARGIN = 1.64  # standard errors; a smaller gain is too often luck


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
    made_in = np.array(dataset.history.edits.change)[labels.edits]
    rows = dataset.features[labels.edits]
    return fit_joining(ranker, labelled_changes(ranker, rows, made_in, labels.recent))


def can_judge(labels: Labels) -> bool:
    return bool(min(labels.defective.sum(), (~labels.defective).sum()) >= MIN_VALIDATION_DEFECTS)


def auc(labels: Labels, scores: np.ndarray) -> float:
    return float(roc_auc_score(labels.defective, scores, sample_weight=labels.weights))


def ranks_better(labels: Labels, challenger: np.ndarray, holder: np.ndarray) -> bool:
    """Whether the challenger's AUC is higher than the holder's by more than luck explains."""

    def places(scores: np.ndarray) -> np.ndarray:
        """For each defective row, the share of clean rows that score lower. Their mean is AUC."""
        clean = scores[~labels.defective]
        order = np.argsort(clean)
        below = np.concatenate([[0], labels.weights[~labels.defective][order].cumsum()])
        return np.asarray(
            below[np.searchsorted(clean[order], scores[labels.defective])] / below[-1]
        )

    gains = places(challenger) - places(holder)
    return bool(gains.mean() > _MARGIN * gains.std(ddof=1) / np.sqrt(len(gains)) + 1e-9)


def choose(base: Ranker, dataset: Dataset, labels: Labels) -> Choice:
    change = np.array(dataset.history.edits.change)[labels.edits]
    evidence = np.cumsum(labels.weights) / labels.weights.sum()
    split = int(change[np.searchsorted(evidence, _EARLIER_SHARE)])
    earlier, later = known_labels(base, dataset, split), labels.where(change > split)
    if not can_judge(later):
        return Choice()
    rows = dataset.features[later.edits]
    risks = {
        name: adapt(base, dataset.features, earlier, penalty).risks(rows)
        for name, penalty in PENALTIES.items()
    }
    risks[BUILT_IN] = untouched = base.risks(rows)

    def error(risk: np.ndarray) -> float:
        return float(brier_score_loss(later.defective, risk, sample_weight=later.weights))

    # Recalibrating keeps the order, so it wins by giving truer chances.
    best = "recalibrated" if error(risks["recalibrated"]) < error(untouched) else BUILT_IN
    if winners := [name for name in PENALTIES if ranks_better(later, risks[name], untouched)]:
        best = max(winners, key=lambda name: auc(later, risks[name]))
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
