"""What a model's estimates add to the built-in ranker, on the rows that a backtest judged."""

import csv
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from faultcast.mining.support.numbers import logit
from faultcast.models.training.fitting import fit_offsets
from faultcast.models.training.labels import Labels

_PENALTY = 20.0


class JudgedRows:
    """The rows of `predictions.csv` that are old enough to judge, and have the models' scores."""

    def __init__(self, results: Path) -> None:
        with (results / "predictions.csv").open(encoding="utf-8", newline="") as file:
            rows = [row for row in csv.DictReader(file) if row["judged"] == "1"]
        self.rows = [row for row in rows if row["ada4dp"] not in ("", "nan")]
        self.defective = self.column("defective") > 0

    def column(self, name: str) -> np.ndarray:
        return np.array([float(row[name]) for row in self.rows])

    def auc(self, scores: np.ndarray) -> float:
        return float(roc_auc_score(self.defective, scores))

    def gain(self, *estimates: np.ndarray) -> float:
        """The ranker's gain in AUC from a vote. Each half of the rows weighs it for the other."""
        count, ranker = len(self.rows), logit(self.column("builtin"))
        labels = Labels(np.arange(count), self.defective, np.ones(count), np.zeros(count))
        votes, voted = logit(np.column_stack(estimates)), ranker.copy()
        votes -= votes.mean(axis=0)
        penalties, lowest = np.full(len(estimates), _PENALTY), [0.0] * len(estimates)
        for half in (first := labels.edits < count / 2, ~first):
            other = ranker[~half], votes[~half], labels.where(~half)
            voted[half] += votes[half] @ fit_offsets(*other, penalties, lowest)[1:]
        return self.auc(voted) - self.auc(ranker)

    def gain_of(self, scorer: str) -> float:
        return self.gain(self.column(f"{scorer}_file"), self.column(f"{scorer}_change"))
