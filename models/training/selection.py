"""Tries ways to adapt the ranker on earlier changes, and keeps the one that ranks later ones best.

Each is fitted on labels as they stood when the later period began.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import brier_score_loss, roc_auc_score

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.features.table import COLUMN
from faultcast.models.ranker.model import Ranker
from faultcast.models.storage.manifest import Validation
from faultcast.models.training.fitting import adapt
from faultcast.models.training.labels import Labels, labels_at

PENALTIES = {"recalibrated": None, "adjusted": 2500.0, "strongly adjusted": 600.0}
MIN_VALIDATION_DEFECTS = 5
_EARLIER_SHARE = 0.75  # of the evidence


@dataclass(frozen=True)
class Choice:
    name: str = "recalibrated"  # a key of PENALTIES
    candidates: tuple[tuple[str, float], ...] = ()
    validation: Validation | None = None
    loses_to_base: bool = False


def known_labels(base: Ranker, dataset: Dataset, last_change: int) -> Labels:
    labels = labels_at(dataset, last_change)
    return labels.where(base.knows(dataset.features[labels.edits]))


def choose(base: Ranker, dataset: Dataset, labels: Labels) -> Choice:
    change = np.array(dataset.history.edits.change)[labels.edits]
    evidence = np.cumsum(labels.weights) / labels.weights.sum()
    split = int(change[np.searchsorted(evidence, _EARLIER_SHARE)])
    earlier, later = known_labels(base, dataset, split), labels.where(change > split)
    if min(later.defective.sum(), (~later.defective).sum()) < MIN_VALIDATION_DEFECTS:
        return Choice()
    rows = dataset.features[later.edits]
    risks = {
        name: adapt(base, dataset.features, earlier, penalty).risks(rows)
        for name, penalty in PENALTIES.items()
    }

    def auc(risk: np.ndarray) -> float:
        return float(roc_auc_score(later.defective, risk, sample_weight=later.weights))

    def error(risk: np.ndarray) -> float:
        return float(brier_score_loss(later.defective, risk, sample_weight=later.weights))

    best, untouched = max(risks, key=lambda name: auc(risks[name])), base.risks(rows)
    return Choice(
        best,
        tuple((name, round(auc(risk), 4)) for name, risk in risks.items()),
        Validation(
            auc=auc(risks[best]),
            lines_added_auc=auc(rows[:, COLUMN["lines_added"]]),
            builtin_auc=auc(untouched),
            rows=len(rows),
            defective_rows=int(later.defective.sum()),
        ),
        auc(risks[best]) <= auc(untouched) and error(risks[best]) > error(untouched),
    )
