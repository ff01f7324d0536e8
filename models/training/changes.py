"""Calibrates the risk of whole changes."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from scipy.optimize import minimize

from faultcast.mining.support.numbers import sigmoid
from faultcast.models.ranker.model import Ranker
from faultcast.models.training.labels import Labels

_PENALTIES = np.array([100.0, 2.0])  # towards the slope and the bias that the ranker has


class LabelledChange(Struct, frozen=True):
    table: np.ndarray
    risks: np.ndarray
    defective: bool
    weight: float


def labelled_changes(
    ranker: Ranker, table: np.ndarray, changes: np.ndarray, labels: Labels
) -> list[LabelledChange]:
    """Group labelled edits into changes. `changes` gives the change of each row of `table`."""
    risks, starts = ranker.risks(table), np.unique(changes, return_index=True)[1]
    return [
        LabelledChange(
            table[rows], risks[rows], bool(labels.defective[rows].any()), labels.weights[rows].max()
        )
        for rows in map(slice, starts, [*starts[1:], None])
    ]


def fit_joining(ranker: Ranker, changes: Sequence[LabelledChange]) -> Ranker:
    found = [
        (evidence, change.risks.max(), change.defective, change.weight)
        for change in changes
        if (evidence := ranker.evidence(change.table, change.risks)) is not None
    ]
    if not (found and len(ranker.joining)):
        return ranker
    evidence_of, least, defective, weights = np.transpose(found)

    def loss(joining: np.ndarray) -> float:
        risks = np.clip(sigmoid(joining[0] * evidence_of + joining[1]), least, 1 - 1e-9)
        surprise = -np.log(np.where(defective, risks, 1 - risks))
        return float(weights @ surprise + _PENALTIES @ (joining - ranker.joining) ** 2 / 2)

    return replace(ranker, joining=minimize(loss, ranker.joining, method="Nelder-Mead").x)
