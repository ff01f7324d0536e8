"""Fits log odds to labels: anew on a pool, or as a step from a pooled ranker."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize

from faultcast.mining.support.numbers import sigmoid, signed_log
from faultcast.models.ranker.model import Ranker
from faultcast.models.training.labels import Labels
from faultcast.models.trees.arrays import Trees

# Ridge penalties, which favour no adjustment. Each is one over the variance of a prior.
_SCALE_PENALTY = 30.0
_BIAS_PENALTY = 2.0
_LINEAR_PENALTY = 200.0
_ROUGH_COLUMNS = 10  # the first ones, which tell the size of things
_GROUP_PRIOR = 3.0
_GROUP_ROUNDS = 3
_MIN_SCALE = 0.2  # of the base ranker's log odds


def adapt(base: Ranker, features: np.ndarray, labels: Labels, penalty: float | None) -> Ranker:
    """Recalibrate `base`, and with a `penalty` also reweigh its features."""
    rows = features[labels.edits]
    log_odds = base.log_odds(rows)
    columns, penalties = [(log_odds - log_odds.mean())[:, None]], [_SCALE_PENALTY]
    if penalty is not None:
        logged = signed_log(base.own_columns(rows))
        columns.append((logged - logged.mean(axis=0)) / base.spread)
        penalties += [penalty] * len(base.weights)
    slopes = fit_offsets(log_odds, np.hstack(columns), labels, np.array(penalties))[1:]
    scale = max(1 + slopes[0], _MIN_SCALE)
    adapted = replace(
        base,
        trees=replace(base.trees, value=base.trees.value * scale),
        weights=base.weights * scale + (0 if penalty is None else slopes[1:] / base.spread),
    )
    # Until the last step, the mean stays where the base model had it.
    moved = adapted.log_odds(rows)
    shift = log_odds.mean() - moved.mean()
    [rate] = fit_offsets(moved + shift, np.zeros((len(rows), 0)), labels.recent, np.zeros(0))
    return replace(adapted, bias=adapted.bias + float(shift + rate))


def fit_blend(
    rows: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    groups: np.ndarray,
    boosting: Mapping[str, Any],
) -> tuple[Trees, np.ndarray, float]:
    """The mean, in log odds, of boosted trees and a linear model: trees, slopes and a bias.

    `labels` may lie between 0 and 1. The slopes apply to signed logs. Each of the `groups` has its
    own rate of labels, which the result does not know.
    """
    from faultcast.models.trees.boosting import boost  # only a pool needs LightGBM

    logged = signed_log(rows)
    centre, spread = logged.mean(axis=0), logged.std(axis=0) + 0.01
    logged -= centre
    logged /= spread
    known = Labels(np.arange(len(rows)), labels, weights, np.zeros(len(rows)))
    offsets = _group_offsets(logged[:, :_ROUGH_COLUMNS], known, groups)
    trees = boost(rows, labels, weights, boosting, offsets)
    signs = boosting.get("monotone_constraints", [0] * len(spread))
    lowest = [0.0 if sign > 0 else None for sign in signs]
    bias, *fitted = fit_offsets(
        offsets, logged, known, np.full(len(spread), _LINEAR_PENALTY), lowest
    )
    slopes = np.array(fitted) / spread
    bias += 2 * np.average(offsets, weights=weights)
    return replace(trees, value=trees.value / 2), slopes / 2, float(bias - slopes @ centre) / 2


def _group_offsets(columns: np.ndarray, labels: Labels, groups: np.ndarray) -> np.ndarray:
    """For each row, the log odds by which its group differs from a rough model's expectation."""
    offsets = np.zeros(len(groups))
    bias, *slopes = fit_offsets(offsets, columns, labels, np.ones(columns.shape[1]))
    seen = np.bincount(groups, labels.weights * labels.defective) + _GROUP_PRIOR
    for _ in range(_GROUP_ROUNDS):
        expected = np.bincount(groups, labels.weights * sigmoid(offsets + bias + columns @ slopes))
        offsets += np.log(seen / (expected + _GROUP_PRIOR))[groups]
    return np.asarray(offsets + bias)


def fit_offsets(
    log_odds: np.ndarray,
    columns: np.ndarray,
    labels: Labels,
    penalties: np.ndarray,
    lowest: Sequence[float | None] | None = None,
) -> np.ndarray:
    """A ridge logistic regression on top of `log_odds`. Returns the intercept, then the slopes."""
    design = np.column_stack([np.ones(len(columns)), columns])
    bounds = [(None, None)] + [(least, None) for least in lowest or [None] * len(penalties)]
    penalties = np.concatenate([[_BIAS_PENALTY], penalties])

    def loss_and_gradient(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        total = log_odds + design @ slopes
        loss = labels.weights @ (np.logaddexp(0, total) - labels.defective * total)
        gradient = design.T @ (labels.weights * (sigmoid(total) - labels.defective))
        return loss + penalties @ slopes**2 / 2, gradient + penalties * slopes

    start = np.zeros(len(penalties))
    return np.asarray(minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-7).x)
