"""The checks' record: whether small changes that got one needed a fix more often."""

from collections.abc import Mapping

import numpy as np
from pydantic import BaseModel

from faultcast.mining.features.table import columns_of
from faultcast.mining.support.numbers import spread
from faultcast.models.backtest.evaluation import LevelShare
from faultcast.models.backtest.labels import Truth
from faultcast.models.backtest.predictions import Predictions

SMALL_CHANGE = 20  # lines of code, written and removed
_MAX_INSPECTED = 800


class CheckRecord(BaseModel, frozen=True):
    with_check: LevelShare
    without: LevelShare
    kinds: dict[str, LevelShare]  # the changes that got a check of each


def small_changes(truth: Truth) -> set[str]:
    """Judged changes that change a little code, evenly spaced if there are many."""
    dataset, history = truth.dataset, truth.dataset.history
    judged = {commit for (commit, _), outcome in truth.outcomes.items() if outcome.judged}
    lines = dataset.features[:, columns_of(["code_added", "code_deleted"])].sum(axis=1)
    sizes = np.bincount(history.edits.change, lines, len(history.commits))
    small = [
        commit
        for commit, size in zip(history.commits, sizes, strict=True)
        if commit in judged and 0 < size <= SMALL_CHANGE
    ]
    return {small[at] for at in spread(len(small), _MAX_INSPECTED)}


def check_record(predictions: Predictions, checks: Mapping[str, list[str]]) -> CheckRecord:
    broke = set(predictions.commit[predictions.defective].tolist())

    def share(commits: list[str]) -> LevelShare:
        return LevelShare(changes=len(commits), defective=len(broke.intersection(commits)))

    kinds = {
        kind: share([commit for commit, found in checks.items() if kind in found])
        for kind in sorted({kind for found in checks.values() for kind in found})
    }
    return CheckRecord(
        with_check=share([commit for commit, found in checks.items() if found]),
        without=share([commit for commit, found in checks.items() if not found]),
        kinds=dict(sorted(kinds.items(), key=lambda kind: -kind[1].changes)),
    )
