"""Judges every method on one set of rows and labels."""

from typing import Literal, Self

import numpy as np
from pydantic import BaseModel

from faultcast.models.backtest.labels import MIN_DEFECTIVE_CHANGES
from faultcast.models.backtest.measures import CALIBRATION_BINS, Resampled, ratio, resample
from faultcast.models.backtest.predictions import METHODS, Predictions

MIN_FILES = 3  # the order within a smaller change hardly matters

Finding = Literal["better", "unclear", "worse", "too few defects"]


class Estimate(BaseModel, frozen=True):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, values: np.ndarray) -> Self | None:
        """Make an estimate from an array that holds the measured value and then its resamples."""
        if np.isnan(values[0]):
            return None
        low, high = np.nanquantile(values[1:], [0.025, 0.975])
        return cls(value=values[0], low=low, high=high)


class Bin(BaseModel, frozen=True):
    rows: int
    predicted: float
    observed: float


class Calibration(BaseModel, frozen=True):
    error: Estimate | None
    predicted: float
    observed: float
    bins: list[Bin]  # of about equal size


class LevelShare(BaseModel, frozen=True):
    changes: int
    defective: int

    @property
    def rate(self) -> float:
        return self.defective / max(1, self.changes)


class Order(BaseModel, frozen=True):
    """How soon a reading order reaches a defective file, as a mean over defective changes."""

    first_file_right: float
    files_read: float
    effort_read: float  # as a share of the change's


class Evaluation(BaseModel, frozen=True):
    rows: int
    defective_rows: int
    changes: int
    defective_changes: int
    ordered_changes: int  # defective, and of several files
    finding: Finding  # on AUC, against lines added
    methods: dict[str, dict[str, Estimate | None]]
    gain: dict[str, Estimate | None]  # over lines added, on the same resamples
    training_gain: Estimate | None  # in AUC, over the model that training started from
    file_calibration: Calibration
    change_calibration: Calibration
    levels: dict[str, LevelShare]
    orders: dict[str, Order]


def evaluate(rows: Predictions, defective: np.ndarray, seed: int) -> Evaluation | None:
    """Measure every method. Returns None unless there are both defective and clean rows."""
    if defective.all() or not defective.any():
        return None
    draws, broke = resample(len(rows.starts), seed), rows.highest(defective)
    files = Resampled(defective, rows.change, draws)
    changes = Resampled(broke, np.arange(len(broke)), draws)
    ordered = broke & (rows.sizes >= MIN_FILES)

    def measure(method: str) -> dict[str, np.ndarray]:
        scores = rows.scores(method)
        first = rows.order(rows.rank if method == "faultcast" else -scores)[rows.starts]
        return {
            "auc": files.auc(scores),
            "average_precision": files.average_precision(scores),
            "recall_at_20": files.recall_at_effort(scores, rows.effort),
            "first_file_right": ratio((ordered & defective[first]) @ draws, ordered @ draws),
            "change_auc": changes.auc(rows.highest(scores)),
            "calibration_error": files.calibration_error(scores),
        }

    values = {method: measure(method) for method in METHODS}
    ours, theirs = values["faultcast"], values["lines_added"]
    gain = {name: Estimate.of(ours[name] - theirs[name]) for name in ours}
    at_level = {name: rows.change_level[rows.starts] == name for name in ("high", "medium", "low")}
    return Evaluation(
        rows=len(defective),
        defective_rows=defective.sum(),
        changes=len(broke),
        defective_changes=broke.sum(),
        ordered_changes=ordered.sum(),
        finding=_finding(gain["auc"], broke.sum()),
        methods={
            method: {name: Estimate.of(resampled) for name, resampled in measures.items()}
            for method, measures in values.items()
        },
        gain=gain,
        training_gain=Estimate.of(ours["auc"] - values["builtin"]["auc"]),
        file_calibration=calibrate(files, rows.risk),
        change_calibration=calibrate(changes, rows.change_risk[rows.starts]),
        levels={
            name: LevelShare(changes=here.sum(), defective=broke[here].sum())
            for name, here in at_level.items()
        },
        orders=_orders(rows, defective, ordered) if ordered.any() else {},
    )


def calibrate(labelled: Resampled, risks: np.ndarray) -> Calibration:
    edges = np.quantile(risks, np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1])
    bins, defective = np.searchsorted(edges, risks), labelled.defective
    return Calibration(
        error=Estimate.of(labelled.calibration_error(risks)),
        predicted=risks.mean(),
        observed=defective.mean(),
        bins=[
            Bin(rows=here.sum(), predicted=risks[here].mean(), observed=defective[here].mean())
            for here in np.unique(bins)[:, None] == bins
        ],
    )


def _finding(gain: Estimate | None, defective_changes: int) -> Finding:
    if gain is None or defective_changes < MIN_DEFECTIVE_CHANGES:
        return "too few defects"
    return "better" if gain.low > 0 else "worse" if gain.high < 0 else "unclear"


def _orders(rows: Predictions, defective: np.ndarray, ordered: np.ndarray) -> dict[str, Order]:
    def follow(order: np.ndarray) -> Order:
        places, spent = np.arange(len(order)), np.concatenate([[0], rows.effort[order].cumsum()])
        found = np.minimum.reduceat(np.where(defective[order], places, len(order)), rows.starts)
        found, starts, sizes = found[ordered], rows.starts[ordered], rows.sizes[ordered]
        effort = (spent[found + 1] - spent[starts]) / (spent[starts + sizes] - spent[starts])
        return Order(
            first_file_right=np.mean(found == starts),
            files_read=np.mean(found - starts + 1),
            effort_read=effort.mean(),
        )

    return {
        "risk": follow(rows.order(-rows.risk, rows.rank)),
        "risk_per_effort": follow(rows.order(-rows.risk / rows.effort)),
        "flagged_then_shortest": follow(rows.order(rows.level == "low", rows.effort)),
        "alphabetical": follow(rows.order()),
    }
