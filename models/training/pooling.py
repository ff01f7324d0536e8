"""Fits a ranker on many repositories. The built-in model is made this way."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from scipy.sparse import vstack
from sklearn.linear_model import LogisticRegression

from faultcast.mining.features.rework import LANGUAGE_FEATURES
from faultcast.mining.features.table import FEATURES, TRACED_FEATURES, columns_of
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.numbers import sigmoid, signed_log
from faultcast.models.ranker.levels import Levels
from faultcast.models.ranker.lines import LINE_SLOTS
from faultcast.models.ranker.model import Ranker
from faultcast.models.training.changes import fit_joining, labelled_changes
from faultcast.models.training.fitting import fit_blend, fit_offsets
from faultcast.models.training.labels import Labels
from faultcast.models.training.samples import Sample
from faultcast.models.trees.boosting import boost

MIN_DEFECTS = 50
# Scoring stays quick because no line of the history needs tracing for these.
POOLED_FEATURES = tuple(name for name in FEATURES if name not in TRACED_FEATURES)
_PLAIN_SHARE = 0.5  # of a row's label
_REGRESSION_SHARE = 0.3  # of a file's log odds
RISING = ("busy_with_fixes", "past_fix_share")
_BOOSTING = {
    "num_iterations": 500,
    "learning_rate": 0.05,
    "num_leaves": 12,
    "min_data_in_leaf": 100,
    "lambda_l2": 10,
    "feature_fraction_bynode": 0.15,
    "monotone_constraints": [int(name in RISING) for name in POOLED_FEATURES],
}
_ERAS = 4  # of each repository, whose habits of naming fixes change over the years
_CALIBRATED_BY = (*LANGUAGE_FEATURES, "usual_fix_share")
_CALIBRATION_PENALTY = 0.5
_OVERLAP = 1.3
_OF_DELETIONS = (
    *("code_added", "change_code_added", "change_files", "is_deleted"),
    *(name for name in POOLED_FEATURES if name.startswith("removed_")),
)
_OTHER_ROWS_STEP = 10
_DELETION_BOOSTING = {
    "num_iterations": 60,
    "learning_rate": 0.08,
    "num_leaves": 8,
    "min_data_in_leaf": 100,
    "lambda_l2": 10,
}


def fit_pool(samples: Sequence[Sample], regression_weights: np.ndarray) -> tuple[Ranker, Levels]:
    """Fit a ranker to the samples. The regression weights are given, as fixes cannot teach them."""
    table = np.concatenate([sample.features for sample in samples])
    ours = np.concatenate([sample.ours.defective for sample in samples])
    if ours.sum() < MIN_DEFECTS:
        raise FaultcastError(
            f"These repositories have {ours.sum()} changed files that a fix blames, and a "
            f"pooled model needs {MIN_DEFECTS}. Add repositories, or set their trackers."
        )
    plain = np.concatenate([sample.plain.defective for sample in samples])
    # A repository counts by the square root of its size, so that no single one rules.
    weights = np.concatenate(
        [sample.ours.weights / np.sqrt(len(sample.changes) + 1) for sample in samples]
    )
    weights /= weights.mean()
    rows = table[:, columns_of(POOLED_FEATURES)]
    labels = (1 - _PLAIN_SHARE) * ours + _PLAIN_SHARE * plain
    eras = [
        _ERAS * at + _ERAS * sample.changes // (sample.changes.max(initial=0) + 1)
        for at, sample in enumerate(samples)
    ]
    trees, slopes, bias = fit_blend(rows, labels, weights, np.concatenate(eras), _BOOSTING)
    ranker = Ranker(
        POOLED_FEATURES,
        trees,
        slopes + regression_weights * _REGRESSION_SHARE / (1 - _REGRESSION_SHARE),
        bias,
        scorer_weights={},
        spread=signed_log(rows).std(axis=0) + 0.01,
        line_weights=_fit_lines(samples),
        overlap=_OVERLAP,
        regression_weights=regression_weights,
        joining=np.array([0.7, -3.0]),
    )
    known = Labels(np.arange(len(ours)), ours, weights, np.zeros(len(ours)))
    ranker = _calibrate_deletions(_calibrate(ranker, table, known), table, known)
    return _join(ranker, samples, weights)


def _join(ranker: Ranker, samples: Sequence[Sample], weights: np.ndarray) -> tuple[Ranker, Levels]:
    starts = np.cumsum([len(sample.changes) for sample in samples])[:-1]
    changes = []
    for sample, own in zip(samples, np.split(weights, starts), strict=True):
        labels = replace(sample.ours, weights=own)
        changes += labelled_changes(ranker, sample.features, sample.changes, labels)
    ranker = fit_joining(ranker, changes)
    return ranker, Levels.of([ranker.change_risk(change.table, change.risks) for change in changes])


def _calibrate(ranker: Ranker, table: np.ndarray, labels: Labels) -> Ranker:
    """Rescale the ranker so that its risks match the rate of our labels in each language."""
    log_odds = ranker.log_odds(table)
    setting = signed_log(table[:, columns_of(_CALIBRATED_BY)])
    columns = np.column_stack([log_odds, setting])
    penalties = np.full(columns.shape[1], _CALIBRATION_PENALTY)
    shift, stretch, *offsets = fit_offsets(log_odds, columns, labels, penalties)
    weights = ranker.weights * (1 + stretch)
    weights[[ranker.features.index(name) for name in _CALIBRATED_BY]] += offsets
    trees = replace(ranker.trees, value=ranker.trees.value * (1 + stretch))
    return replace(ranker, trees=trees, weights=weights, bias=ranker.bias * (1 + stretch) + shift)


def _calibrate_deletions(ranker: Ranker, table: np.ndarray, labels: Labels) -> Ranker:
    """Add trees for edits that only delete code, whose faults the plain labels miss."""
    written, deleted = table[:, columns_of(["code_added", "code_deleted"])].T
    only_deletes = (written == 0) & (deleted > 0)
    wanted = only_deletes | (np.arange(len(table)) % _OTHER_ROWS_STEP == 0)
    log_odds = ranker.log_odds(table[wanted])
    # The other rows are labelled with their own risks, which holds them where they are.
    targets = np.where(only_deletes[wanted], labels.defective[wanted], sigmoid(log_odds))
    rows = ranker.own_columns(table[wanted]) * np.isin(ranker.features, _OF_DELETIONS)
    trees = boost(rows, targets, labels.weights[wanted], _DELETION_BOOSTING, log_odds)
    return replace(ranker, trees=ranker.trees.followed_by(trees))


def _fit_lines(samples: Sequence[Sample]) -> np.ndarray:
    guilty = np.concatenate([sample.lines.defective for sample in samples])
    if not guilty.any():
        return np.zeros(LINE_SLOTS)
    weights = np.concatenate([sample.lines.weights for sample in samples])
    lines = vstack([sample.lines.slots for sample in samples])
    fitted = LogisticRegression(C=0.05, max_iter=300).fit(lines, guilty, sample_weight=weights)
    return np.asarray(fitted.coef_[0])
