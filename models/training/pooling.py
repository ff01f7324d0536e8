"""Fits a ranker on many repositories. The built-in model is made this way."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import vstack
from sklearn.linear_model import LogisticRegression

from faultcast.mining.features.rework import LANGUAGE_FEATURES
from faultcast.mining.features.table import FEATURES, TRACED_FEATURES, columns_of
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.numbers import signed_log
from faultcast.models.ranker.levels import Levels
from faultcast.models.ranker.lines import LINE_SLOTS
from faultcast.models.ranker.model import Ranker, combine_risks
from faultcast.models.training.fitting import fit_blend, fit_offsets
from faultcast.models.training.labels import Labels
from faultcast.models.training.samples import Sample

MIN_DEFECTS = 50
# Scoring stays quick because no line of the history needs tracing for these.
POOLED_FEATURES = tuple(name for name in FEATURES if name not in TRACED_FEATURES)
_PLAIN_SHARE = 0.3  # of a row's label
_RISING = ("busy_with_fixes", "past_fix_share")
_BOOSTING = {
    "num_iterations": 400,
    "learning_rate": 0.05,
    "num_leaves": 8,
    "min_data_in_leaf": 100,
    "lambda_l2": 10,
    "feature_fraction_bynode": 0.15,
    "monotone_constraints": [int(name in _RISING) for name in POOLED_FEATURES],
}
_CALIBRATION_PULL = 10.0
_OVERLAPS = (1.0, 1.1, 1.2, 1.3, 1.5, 1.75, 2.0)


def fit_pool(samples: Sequence[Sample]) -> tuple[Ranker, Levels]:
    table = np.concatenate([sample.features for sample in samples])
    ours = np.concatenate([sample.ours.defective for sample in samples])
    if ours.sum() < MIN_DEFECTS:
        raise FaultcastError(
            f"These repositories have {ours.sum()} changed files that a fix blames, and a "
            f"pooled model needs {MIN_DEFECTS}. Add repositories, or set their trackers."
        )
    plain = np.concatenate([sample.plain.defective for sample in samples])
    # A repository counts by the square root of its size, so that no single one rules.
    weights = np.concatenate([it.ours.weights / np.sqrt(len(it.changes) + 1) for it in samples])
    weights /= weights.mean()
    rows = table[:, columns_of(POOLED_FEATURES)]
    labels = (1 - _PLAIN_SHARE) * ours + _PLAIN_SHARE * plain
    ranker = Ranker(
        POOLED_FEATURES,
        *fit_blend(rows, labels, weights, _BOOSTING),
        scorer_weights={},
        spread=signed_log(rows).std(axis=0) + 0.01,
        line_weights=_fit_lines(samples),
        overlap=1.0,
    )
    known = Labels(np.arange(len(ours)), ours, weights, np.zeros(len(ours)))
    return _fit_changes(_calibrate(ranker, table, known), samples)


def _calibrate(ranker: Ranker, table: np.ndarray, labels: Labels) -> Ranker:
    """Whatever taught it the order, a risk is the chance of our label, in each language."""
    log_odds, languages = (
        ranker.log_odds(table),
        signed_log(table[:, columns_of(LANGUAGE_FEATURES)]),
    )
    columns = np.column_stack([log_odds, languages])
    pulls = np.full(columns.shape[1], _CALIBRATION_PULL)
    shift, stretch, *offsets = fit_offsets(log_odds, columns, labels, pulls)
    weights = ranker.weights * (1 + stretch)
    weights[[ranker.features.index(name) for name in LANGUAGE_FEATURES]] += offsets
    trees = replace(ranker.trees, value=ranker.trees.value * (1 + stretch))
    return replace(ranker, trees=trees, weights=weights, bias=ranker.bias * (1 + stretch) + shift)


def _fit_lines(samples: Sequence[Sample]) -> np.ndarray:
    guilty = np.concatenate([sample.lines.defective for sample in samples])
    if not guilty.any():
        return np.zeros(LINE_SLOTS)
    weights = np.concatenate([sample.lines.weights for sample in samples])
    lines = vstack([sample.lines.slots for sample in samples])
    fitted = LogisticRegression(C=0.05, max_iter=300).fit(lines, guilty, sample_weight=weights)
    return np.asarray(fitted.coef_[0])


def _fit_changes(ranker: Ranker, samples: Sequence[Sample]) -> tuple[Ranker, Levels]:
    """Choose how a change's files add up, and the levels for a repository with no history."""
    files: list[np.ndarray] = []
    outcomes: list[np.ndarray] = []
    for sample in samples:
        starts = np.unique(sample.changes, return_index=True)[1]
        files += np.split(ranker.risks(sample.features), starts)[1:]
        both = np.column_stack([sample.ours.defective, sample.ours.weights])
        outcomes += [change.max(axis=0) for change in np.split(both, starts)[1:]]
    defective, weights = np.transpose(outcomes)

    def loss(overlap: float) -> float:
        risks = np.array([combine_risks(change, overlap) for change in files])
        return float(weights @ (risks - defective) ** 2)

    overlap = min(_OVERLAPS, key=loss)
    return replace(ranker, overlap=overlap), Levels.of(
        [combine_risks(change, overlap) for change in files]
    )
