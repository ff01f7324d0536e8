"""Judges forecasts made at the cut by the files that fixes touched in the year after."""

from collections.abc import Mapping

import numpy as np
from pydantic import BaseModel

from faultcast.mining.versions.file_histories import PLAN_SHARE, plan_order
from faultcast.models.backtest.evaluation import Estimate
from faultcast.models.backtest.measures import Resampled, resample

MIN_FIXED_FILES = 5


class ListResult(BaseModel, frozen=True):
    auc: float
    average_precision: float
    found_in_plan: float  # the share of the fixed files that are in a fifth of the lines


class ForecastRecord(BaseModel, frozen=True):
    files: int
    fixed_files: int
    methods: dict[str, ListResult]
    training_gain: Estimate | None  # in AUC, over the model that training started from


def plain_lists(columns: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {
        "size": columns["lines"],
        "recent_changes": columns["changes_last_year"],
        "size_times_changes": columns["lines"] * columns["changes_last_year"],
        "recent_fixes": columns["fixes_last_year"],
    }


def judge_list(scores: np.ndarray, lines: np.ndarray, fixed: np.ndarray) -> ListResult:
    files = Resampled(fixed, np.zeros(len(fixed), int), np.ones((1, 1)))
    order = plan_order(scores, lines)
    read = order[lines[order].cumsum() <= PLAN_SHARE * lines.sum()]
    return ListResult(
        auc=files.auc(scores)[0],
        average_precision=files.average_precision(scores)[0],
        found_in_plan=fixed[read].sum() / fixed.sum(),
    )


def forecast_record(
    lists: Mapping[str, np.ndarray], lines: np.ndarray, fixed: np.ndarray, seed: int
) -> ForecastRecord | None:
    """Judge each list of scores. `lists` must hold "faultcast" and "builtin"."""
    if fixed.sum() < MIN_FIXED_FILES or fixed.all():
        return None
    files = Resampled(fixed, np.arange(len(fixed)), resample(len(fixed), seed))
    return ForecastRecord(
        files=len(fixed),
        fixed_files=fixed.sum(),
        methods={name: judge_list(scores, lines, fixed) for name, scores in lists.items()},
        training_gain=Estimate.of(files.auc(lists["faultcast"]) - files.auc(lists["builtin"])),
    )
