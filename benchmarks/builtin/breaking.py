"""Learns what marks an edit that breaks working code, from regressions that tests confirm.

Only the inducing change is known, not the file. So a change scores the sum of its files' odds, and
should score above the changes around it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.regressions.data import Regression, Scored
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.features.rework import LANGUAGE_FEATURES
from faultcast.mining.features.table import columns_of
from faultcast.mining.support.numbers import sigmoid, signed_log
from faultcast.models.training.pooling import POOLED_FEATURES, RISING

# A regression is only known if a test caught it, so tests would seem to cause them. All are Java.
UNUSED = ("test_files", "test_lines", "own_test_changed", *LANGUAGE_FEATURES)
_PENALTY = 8.0


class Pairs(NamedTuple):
    """Of one repository."""

    rows: np.ndarray
    change: np.ndarray  # each row's
    pairs: np.ndarray  # [pairs, 2]: an inducing change, and one near it
    weight: float


def take_pairs(dataset: Dataset, regressions: Iterable[Regression]) -> Pairs:
    scored = Scored(dataset)
    inducing = scored.inducing(regressions)
    pairs = np.array([(own, it) for own in inducing for it in scored.around(own)], int).reshape(
        -1, 2
    )
    works = scored.table[:, columns_of(["code_added", "code_deleted"])].any(axis=1)
    wanted = works & np.isin(scored.place, pairs)
    rows = signed_log(scored.table[wanted][:, columns_of(POOLED_FEATURES)])
    # A repository counts by the root of its number of regressions.
    return Pairs(rows, scored.place[wanted], pairs, len(inducing) ** 0.5 / max(1, len(pairs)))


def fit_regression_weights(repositories: Sequence[Pairs]) -> np.ndarray:
    firsts = np.cumsum([0, *(it.pairs.max(initial=0) + 1 for it in repositories)])
    placed, count = list(zip(repositories, firsts, strict=False)), firsts[-1]
    change = np.concatenate([it.change + first for it, first in placed])
    guilty, other = np.concatenate([it.pairs + first for it, first in placed]).T
    weights = np.concatenate([np.full(len(it.pairs), it.weight) for it in repositories])
    rows = np.concatenate([it.rows for it in repositories])
    spread = rows.std(axis=0) + 0.05
    rows = (rows - rows.mean(axis=0)) / spread

    def loss_and_gradient(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(rows @ slopes, -30, 30))
        totals = np.bincount(change, odds, count) + 1e-3
        lead = np.log(totals[guilty] / totals[other])
        push = weights * sigmoid(-lead)
        by_change = np.bincount(other, push, count) - np.bincount(guilty, push, count)
        loss = weights @ np.logaddexp(0, -lead) + _PENALTY * slopes @ slopes / 2
        return loss, rows.T @ ((by_change / totals)[change] * odds) + _PENALTY * slopes

    bounds = [
        (0, 0) if it in UNUSED else (0 if it in RISING else None, None) for it in POOLED_FEATURES
    ]
    return minimize(loss_and_gradient, np.zeros(len(spread)), jac=True, bounds=bounds).x / spread
