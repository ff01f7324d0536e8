"""The ranker: boosted trees plus a linear term, on the log-odds scale. It needs numpy alone."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from mining.features.table import COLUMN, FEATURES
from models.trees import Trees

PAPER_SCORES = ("ldfr_file", "ldfr_change", "ada4dp_file", "ada4dp_change")
# SZZ can only blame a change that writes code, so there is nothing to learn about the others.
RISK_WITHOUT_NEW_CODE = 0.005
RISK_WITHOUT_CODE_CHANGE = 0.001


def squash(features: np.ndarray) -> np.ndarray:
    """A logarithm that is defined for zero and negative counts too."""
    values = np.asarray(features, np.float64)
    return np.asarray(np.sign(values) * np.log1p(np.abs(values)))


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def logit(chances: np.ndarray) -> np.ndarray:
    clipped = np.clip(chances, 0.005, 0.995)
    return np.asarray(np.log(clipped / (1 - clipped)))


def paper_estimates(scores: np.ndarray) -> dict[str, float]:
    """From one row of PAPER_SCORES, each model's two views joined by their mean log odds."""
    ldfr, ada4dp = sigmoid(logit(scores).reshape(2, 2).mean(axis=1)).tolist()
    return {"ldfr": ldfr, "ada4dp": ada4dp}


def combine_risks(risks: np.ndarray, overlap: float) -> float:
    """The risk of a whole change: as for independent files at `overlap` 1, and less above it.

    Files without new code do not add up, so a rename stays low however large it is.
    """
    hazards = -np.log1p(-np.minimum(risks[risks > RISK_WITHOUT_NEW_CODE], 0.999))
    combined = -np.expm1(-((hazards**overlap).sum() ** (1 / overlap)))
    return float(max(combined, risks.max(initial=0)))


@dataclass(frozen=True, eq=False)
class Ranker:
    trees: Trees
    weights: np.ndarray  # on the squashed features
    bias: float
    paper_weights: np.ndarray  # on the log odds of PAPER_SCORES
    spread: np.ndarray  # of each squashed feature in the pool; the unit of local adjustments
    plain: np.ndarray  # the features of an unremarkable edit, which reasons are measured against
    line_weights: np.ndarray
    overlap: float

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        """From the features alone, for rows that write code."""
        linear = (squash(features) * self.weights).sum(axis=1)
        return np.asarray(self.trees.total(features) + linear + self.bias)

    def risks(self, features: np.ndarray, paper_scores: np.ndarray | None = None) -> np.ndarray:
        log_odds = self.log_odds(features)
        if paper_scores is not None:
            log_odds = log_odds + (logit(paper_scores) * self.paper_weights).sum(axis=1)
        other_code = features[:, [COLUMN["code_deleted"], COLUMN["code_moved"]]].any(axis=1)
        floor = np.where(other_code, RISK_WITHOUT_NEW_CODE, RISK_WITHOUT_CODE_CHANGE)
        return np.where(features[:, COLUMN["code_added"]] > 0, sigmoid(log_odds), floor)

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = vars(self) | self.trees.to_arrays()
        del arrays["trees"]
        np.savez_compressed(path, features=np.array(FEATURES), **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            if tuple(stored["features"]) != FEATURES:
                raise ValueError("its features are not this release's")
            return cls(
                Trees.from_arrays(stored),
                stored["weights"],
                float(stored["bias"]),
                stored["paper_weights"],
                stored["spread"],
                stored["plain"],
                stored["line_weights"],
                float(stored["overlap"]),
            )
