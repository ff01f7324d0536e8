"""Ada4DP in the product: it reads each file as changed, and the changed part on its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import overload

import numpy as np

from faultcast.mining.languages.source import SourceFile, Tokens
from faultcast.models.scorers.ada4dp.config import plan
from faultcast.models.scorers.ada4dp.scoring import Ada4DPScorer
from faultcast.models.scorers.interface import ChangedFile, Effort, Parts, ScorerKind, TrainingData

_MIN_TOKENS = 128  # held back for each file that is still to be read
_VALIDATION_SHARE = 0.15


class ChangeAda4DP:
    def __init__(self, parts: Parts) -> None:
        self._scorer = Ada4DPScorer(parts.folder)

    def score(self, files: Sequence[ChangedFile], budget_share: float = 1.0) -> np.ndarray:
        tokens_left, rows = int(self._scorer.token_budget * budget_share), []
        for done, file in enumerate(files, 1):
            held_back = min(_MIN_TOKENS * (len(files) - done), tokens_left // 2)
            found = self._scorer.score(file.source.tokens(), file.written, tokens_left - held_back)
            tokens_left = max(0, tokens_left - found.tokens_read)
            rows.append((found.file, found.changed))
        return np.array(rows)


@dataclass(frozen=True)
class _LazyTokens(Sequence[Tokens]):
    """Training reads only as many files as its budget allows."""

    sources: Sequence[SourceFile]

    def __len__(self) -> int:
        return len(self.sources)

    @overload
    def __getitem__(self, at: int) -> Tokens: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Tokens]: ...
    def __getitem__(self, at: int | slice) -> Tokens | Sequence[Tokens]:
        return _LazyTokens(self.sources[at]) if isinstance(at, slice) else self.sources[at].tokens()


def _fit(folder: Path, data: TrainingData, effort: Effort) -> None:
    from faultcast.models.scorers.ada4dp.training import train

    config = plan(effort.profile, effort.minutes, effort.device, effort.encoder, effort.seed)
    validation = np.arange(len(data.sources)) >= (1 - _VALIDATION_SHARE) * len(data.sources)
    files, unlabelled = _LazyTokens(data.sources), _LazyTokens(data.unlabelled)
    trained = train(
        files, data.defective, validation, unlabelled, config, effort.device, effort.checkpoints
    )
    trained.export(folder)


KIND = ScorerKind(("ada4dp_file", "ada4dp_change"), _fit, ChangeAda4DP)
