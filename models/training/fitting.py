"""Moves a ranker towards a repository's own evidence."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from faultcast.mining.support.numbers import logit, sigmoid, signed_log
from faultcast.mining.support.times import YEAR
from faultcast.models.ranker.model import Ranker
from faultcast.models.scorers.registry import Scores
from faultcast.models.training.labels import Labels

# The weight of the pull towards no adjustment: one over the variance of its prior.
_SCALE_PULL = 30.0
_BIAS_PULL = 2.0
_SCORER_PULL = 40.0
_RATE_HALF_LIFE = YEAR  # how often defects occur drifts much faster than what causes them


def adapt(base: Ranker, features: np.ndarray, labels: Labels, pull: float | None) -> Ranker:
    """Recalibrate `base`, and with a `pull` also reweigh its features."""
    rows = features[labels.edits]
    log_odds = base.log_odds(rows)
    columns, pulls = [(log_odds - log_odds.mean())[:, None]], [_SCALE_PULL]
    if pull is not None:
        logged = signed_log(base.own_columns(rows))
        columns.append((logged - logged.mean(axis=0)) / base.spread)
        pulls += [pull] * len(base.weights)
    slopes = fit_offsets(log_odds, np.hstack(columns), labels, np.array(pulls))[1:]
    scale = max(1 + slopes[0], 0.2)
    adapted = replace(
        base,
        trees=replace(base.trees, value=base.trees.value * scale),
        weights=base.weights * scale + (0 if pull is None else slopes[1:] / base.spread),
    )
    # Until the last step, the mean stays where the base model had it.
    moved = adapted.log_odds(rows)
    shift = log_odds.mean() - moved.mean()
    recent = replace(labels, weights=labels.weights * 0.5 ** (labels.ages / _RATE_HALF_LIFE))
    [rate] = fit_offsets(moved + shift, np.zeros((len(rows), 0)), recent, np.zeros(0))
    return replace(adapted, bias=adapted.bias + float(shift + rate))


def fit_scorer_weights(log_odds: np.ndarray, scores: Scores, labels: Labels) -> dict[str, float]:
    """What the scorers' out-of-time scores add to `log_odds`. A score never counts in reverse."""
    columns = logit(np.column_stack(list(scores.values())))
    pulls = np.full(len(scores), _SCORER_PULL)
    fitted = fit_offsets(log_odds, columns - columns.mean(axis=0), labels, pulls, lowest=0.0)
    return dict(zip(scores, fitted[1:].tolist(), strict=True))


def with_scorers(ranker: Ranker, weights: dict[str, float], usual_scores: Scores) -> Ranker:
    """Add the scorers' outputs, such that the usual ones leave the risk as it is."""
    usual = sum(float(logit(usual_scores[name]).mean()) * each for name, each in weights.items())
    return replace(ranker, scorer_weights=weights, bias=ranker.bias - usual)


def fit_offsets(
    log_odds: np.ndarray,
    columns: np.ndarray,
    labels: Labels,
    pulls: np.ndarray,
    lowest: float | None = None,
) -> np.ndarray:
    """A ridge logistic regression on top of `log_odds`. Returns the intercept, then the slopes."""
    design = np.column_stack([np.ones(len(columns)), columns])
    penalties = np.concatenate([[_BIAS_PULL], pulls])

    def loss_and_gradient(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        total = log_odds + design @ slopes
        loss = labels.weights @ (np.logaddexp(0, total) - labels.defective * total)
        gradient = design.T @ (labels.weights * (sigmoid(total) - labels.defective))
        return loss + penalties @ slopes**2 / 2, gradient + penalties * slopes

    bounds = [(None, None)] + [(lowest, None)] * len(pulls)
    start = np.zeros(len(penalties))
    return np.asarray(minimize(loss_and_gradient, start, jac=True, bounds=bounds).x)
