"""Moves a ranker towards a repository's own evidence."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from mining.clock import YEAR
from models.ranker.labels import Labels
from models.ranker.model import Ranker, logit, sigmoid, squash

# The weight of the pull towards no adjustment: one over the variance of its prior.
_SCALE_PULL = 30.0
_BIAS_PULL = 2.0
_PAPER_PULL = 40.0
_RATE_HALF_LIFE = YEAR  # how often defects occur drifts much faster than what causes them


def adapt(base: Ranker, features: np.ndarray, labels: Labels, pull: float | None) -> Ranker:
    """Recalibrate `base`, and with a `pull` also reweigh its features."""
    rows = features[labels.touches]
    log_odds = base.log_odds(rows)
    columns, pulls = [(log_odds - log_odds.mean())[:, None]], [_SCALE_PULL]
    if pull is not None:
        squashed = squash(rows)
        columns.append((squashed - squashed.mean(axis=0)) / base.spread)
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


def fit_paper_weights(log_odds: np.ndarray, scores: np.ndarray, labels: Labels) -> np.ndarray:
    """What the papers' out-of-time scores add to `log_odds`. A score never counts in reverse."""
    centred = logit(scores) - logit(scores).mean(axis=0)
    pulls = np.full(scores.shape[1], _PAPER_PULL)
    return fit_offsets(log_odds, centred, labels, pulls, lowest=0.0)[1:]


def with_papers(ranker: Ranker, weights: np.ndarray, usual_scores: np.ndarray) -> Ranker:
    """Add the papers' scores, such that the usual ones leave the risk as it is."""
    usual = float(logit(usual_scores).mean(axis=0) @ weights)
    return replace(ranker, paper_weights=weights, bias=ranker.bias - usual)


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
