"""Tries ways to adapt the ranker on earlier changes, and keeps the one that ranks later ones best.

The history is cut into three periods. The scorers are fitted on the first, their weights
on the second, and the candidates are compared on the third. Each is fitted on labels as they stood
when the next period began.
"""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import brier_score_loss, roc_auc_score

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.features.table import COLUMN
from faultcast.models.ranker.model import Ranker
from faultcast.models.scorers.registry import Scores
from faultcast.models.storage.manifest import Validation
from faultcast.models.training.fitting import adapt, fit_scorer_weights, with_scorers
from faultcast.models.training.labels import Labels, labels_at

PULLS = {"recalibrated": None, "adjusted": 2500.0, "strongly adjusted": 600.0}
MIN_VALIDATION_DEFECTS = 5
_PERIOD_ENDS = (0.5, 0.75)  # as shares of the evidence


@dataclass(frozen=True)
class Periods:
    first_end: int  # the last change of each period
    second_end: int
    later: Labels  # a sample of the second and third periods' rows, with today's labels
    stands_for: np.ndarray  # how many rows each of them stands for; its weight includes this


@dataclass(frozen=True)
class Choice:
    adaptation: str = "recalibrated"  # a key of PULLS
    uses_scorers: bool = False
    candidates: tuple[tuple[str, float], ...] = ()
    validation: Validation | None = None
    loses_to_base: bool = False

    @property
    def pull(self) -> float | None:
        return PULLS[self.adaptation]

    @property
    def name(self) -> str:
        return self.adaptation + (" with LDFR and Ada4DP" if self.uses_scorers else "")


def split_periods(dataset: Dataset, labels: Labels, rows: int, seed: int) -> Periods:
    """The sample has at most `rows` rows, a third of them defective where possible."""
    change = np.array(dataset.history.edits.change)[labels.edits]
    evidence = np.cumsum(labels.weights) / labels.weights.sum()
    first_end, second_end = change[np.searchsorted(evidence, _PERIOD_ENDS)].tolist()
    later = labels.where(change > first_end)
    random = np.random.default_rng(seed)
    stands_for = np.zeros(len(later.edits))
    for side, room in ((later.defective, rows // 3), (~later.defective, rows - rows // 3)):
        stands_for[random.permutation(np.flatnonzero(side))[:room]] = max(1, side.sum() / room)
    sample = replace(later, weights=later.weights * stands_for).where(stands_for > 0)
    return Periods(first_end, second_end, sample, stands_for[stands_for > 0])


def choose(base: Ranker, dataset: Dataset, periods: Periods, scores: Scores | None) -> Choice:
    """`scores` are the scorers' out-of-time scores for `periods.later`, if they could be had."""
    features, earlier = dataset.features, labels_at(dataset, periods.second_end)
    is_third = periods.later.edits > earlier.edits[-1]
    third = periods.later.where(is_third)
    if min(third.defective.sum(), (~third.defective).sum()) < MIN_VALIDATION_DEFECTS:
        return Choice()
    rows = features[third.edits]
    rankers = {Choice(name): adapt(base, features, earlier, pull) for name, pull in PULLS.items()}
    risks = {name: ranker.risks(rows) for name, ranker in rankers.items()}

    def auc(risk: np.ndarray) -> float:
        return float(roc_auc_score(third.defective, risk, sample_weight=third.weights))

    def error(risk: np.ndarray) -> float:
        return float(brier_score_loss(third.defective, risk, sample_weight=third.weights))

    best = max(risks, key=lambda choice: auc(risks[choice]))
    if scores is not None and not is_third.all():
        second = earlier.where(np.isin(earlier.edits, periods.later.edits))
        second = replace(second, weights=second.weights * periods.stands_for[~is_third])
        log_odds = rankers[best].log_odds(features[second.edits])
        early, late = (
            {n: each[keep] for n, each in scores.items()} for keep in (~is_third, is_third)
        )
        weights = fit_scorer_weights(log_odds, early, second)
        stacked = with_scorers(rankers[best], weights, early)
        risks[replace(best, uses_scorers=True)] = stacked.risks(rows, late)
        best = max(risks, key=lambda choice: auc(risks[choice]))
    untouched = base.risks(rows)
    return Choice(
        best.adaptation,
        best.uses_scorers,
        tuple((choice.name, round(auc(risk), 4)) for choice, risk in risks.items()),
        Validation(
            auc=auc(risks[best]),
            lines_added_auc=auc(rows[:, COLUMN["lines_added"]]),
            rows=len(rows),
            defective_rows=int(third.defective.sum()),
        ),
        auc(risks[best]) <= auc(untouched) and error(risks[best]) > error(untouched),
    )
