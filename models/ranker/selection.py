"""Tries ways to adapt the ranker on earlier changes, and keeps the one that ranks later ones best.

The history is cut into three periods. The papers' models are fitted on the first, their weights
on the second, and the candidates are compared on the third. Each is fitted on labels as they stood
when the next period began.
"""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import brier_score_loss, roc_auc_score

from mining.features.table import COLUMN
from mining.mine import History
from models.manifest import Validation
from models.ranker.fitting import adapt, fit_paper_weights, with_papers
from models.ranker.labels import Labels, labels_at
from models.ranker.model import Ranker

PULLS = {"recalibrated": None, "adjusted": 2500.0, "strongly adjusted": 600.0}
WITH_PAPERS = " with LDFR and Ada4DP"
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
    name: str = "recalibrated"
    candidates: tuple[tuple[str, float], ...] = ()
    validation: Validation | None = None
    loses_to_base: bool = False

    @property
    def pull(self) -> float | None:
        return PULLS[self.name.removesuffix(WITH_PAPERS)]


def split_periods(history: History, labels: Labels, rows: int, seed: int) -> Periods:
    """The sample has at most `rows` rows, a third of them defective where possible."""
    change = np.array(history.summary.touches.change)[labels.touches]
    evidence = np.cumsum(labels.weights) / labels.weights.sum()
    first_end, second_end = change[np.searchsorted(evidence, _PERIOD_ENDS)].tolist()
    later = labels.where(change > first_end)
    random = np.random.default_rng(seed)
    stands_for = np.zeros(len(later.touches))
    for side, room in ((later.defective, rows // 3), (~later.defective, rows - rows // 3)):
        stands_for[random.permutation(np.flatnonzero(side))[:room]] = max(1, side.sum() / room)
    sample = replace(later, weights=later.weights * stands_for).where(stands_for > 0)
    return Periods(first_end, second_end, sample, stands_for[stands_for > 0])


def choose(base: Ranker, history: History, periods: Periods, scores: np.ndarray | None) -> Choice:
    """`scores` are the papers' out-of-time scores for `periods.later`, if they could be had."""
    features, earlier = history.features, labels_at(history, periods.second_end)
    is_third = periods.later.touches > earlier.touches[-1]
    third = periods.later.where(is_third)
    if min(third.defective.sum(), (~third.defective).sum()) < MIN_VALIDATION_DEFECTS:
        return Choice()
    rows = features[third.touches]
    rankers = {name: adapt(base, features, earlier, pull) for name, pull in PULLS.items()}
    risks = {name: ranker.risks(rows) for name, ranker in rankers.items()}

    def auc(risk: np.ndarray) -> float:
        return float(roc_auc_score(third.defective, risk, sample_weight=third.weights))

    def error(risk: np.ndarray) -> float:
        return float(brier_score_loss(third.defective, risk, sample_weight=third.weights))

    best = max(risks, key=lambda name: auc(risks[name]))
    if scores is not None and not is_third.all():
        second = earlier.where(np.isin(earlier.touches, periods.later.touches))
        second = replace(second, weights=second.weights * periods.stands_for[~is_third])
        log_odds = rankers[best].log_odds(features[second.touches])
        weights = fit_paper_weights(log_odds, scores[~is_third], second)
        stacked = with_papers(rankers[best], weights, scores[~is_third])
        risks[best + WITH_PAPERS] = stacked.risks(rows, scores[is_third])
        best = max(risks, key=lambda name: auc(risks[name]))
    untouched = base.risks(rows)
    return Choice(
        best,
        tuple((name, round(auc(risk), 4)) for name, risk in risks.items()),
        Validation(
            auc=auc(risks[best]),
            lines_added_auc=auc(rows[:, COLUMN["lines_added"]]),
            rows=len(rows),
            defective_rows=int(third.defective.sum()),
        ),
        auc(risks[best]) <= auc(untouched) and error(risks[best]) > error(untouched),
    )
