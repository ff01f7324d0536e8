"""The scorers, by name. Each is imported when it is asked for."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module

import numpy as np

from faultcast.mining.support.numbers import logit, sigmoid
from faultcast.models.scorers.interface import ChangedFile, Parts, ScorerKind

# Each scorer's folder, and its name for users.
SCORERS = {"ldfr": "LDFR (metrics)", "ada4dp": "Ada4DP (source)"}

Scores = Mapping[str, np.ndarray]  # a column for each output, by name


def scorer_kind(name: str) -> ScorerKind:
    kind: ScorerKind = import_module(f"{__package__}.{name}.scorer").KIND
    return kind


class ModelScorers:
    """The scorers of one model."""

    def __init__(self, names: Iterable[str], parts: Parts) -> None:
        self.outputs = {name: scorer_kind(name).outputs for name in names}
        self._scorers = {name: scorer_kind(name).open(parts) for name in self.outputs}

    def score(self, files: Sequence[ChangedFile]) -> Scores:
        scores: dict[str, np.ndarray] = {}
        for name, scorer in self._scorers.items():
            outputs = self.outputs[name]
            columns = scorer.score(files).T if files else np.zeros((len(outputs), 0))
            scores.update(zip(outputs, columns, strict=True))
        return scores

    def score_with_estimates(self, files: Sequence[ChangedFile]) -> Scores:
        """Each output's scores, and under each scorer's name the mean of its outputs' log odds."""
        scores = self.score(files)
        return dict(scores) | {
            name: sigmoid(np.mean([logit(scores[output]) for output in outputs], axis=0))
            for name, outputs in self.outputs.items()
        }
