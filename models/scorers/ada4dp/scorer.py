"""Ada4DP in the product: it reads each file as changed, and the changed part on its own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from faultcast.models.scorers.ada4dp.config import plan
from faultcast.models.scorers.ada4dp.scoring import Ada4DPScorer
from faultcast.models.scorers.interface import ChangedFile, Effort, Parts, ScorerKind, TrainingData
from faultcast.syntax.languages.source import Tokens

_MIN_TOKENS = 128  # held back for each file that is still to be read
_VALIDATION_SHARE = 0.15
_ADAPTING_RATE = 0.3  # of the rates for training anew


class ChangeAda4DP:
    def __init__(self, parts: Parts) -> None:
        self._scorer = Ada4DPScorer(parts.folder)

    def score(self, files: Sequence[ChangedFile]) -> np.ndarray:
        tokens_left, rows = self._scorer.token_budget, []
        for done, file in enumerate(files, 1):
            held_back = min(_MIN_TOKENS * (len(files) - done), tokens_left // 2)
            budget = min(tokens_left - held_back, self._scorer.file_budget)
            found = self._scorer.score(file.source.tokens(), file.written, budget)
            tokens_left = max(0, tokens_left - found.tokens_read)
            rows.append((found.file, found.changed))
        return np.array(rows)

    def score_whole(self, metrics: np.ndarray, tokens: Sequence[Tokens]) -> np.ndarray:
        return np.array(
            [self._scorer.score(each, [], self._scorer.file_budget).file for each in tokens]
        )


def _fit(folder: Path, data: TrainingData, effort: Effort) -> None:
    from faultcast.models.scorers.ada4dp.training import train

    config = plan(effort.profile, effort.minutes, effort.device, effort.encoder, effort.seed)
    # The full profile starts from its own pretrained encoder.
    start = effort.start.folder if effort.start and effort.profile == "compact" else None
    if start:
        rates = ("embedding_rate", "encoder_rate", "head_rate")
        config = replace(config, **{name: _ADAPTING_RATE * getattr(config, name) for name in rates})
    validation = np.arange(len(data.tokens)) >= (1 - _VALIDATION_SHARE) * len(data.tokens)
    trained = train(
        data.tokens,
        data.defective,
        validation,
        data.unlabelled,
        config,
        effort.device,
        effort.checkpoints,
        start,
    )
    trained.export(folder, with_weights=data.changes is None)


KIND = ScorerKind(("ada4dp_file", "ada4dp_change"), _fit, ChangeAda4DP, reads_source=True)
