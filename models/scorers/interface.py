"""What a published model must offer. Its folder's module `scorer` names its `ScorerKind` KIND."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

import numpy as np
from msgspec import Struct

from faultcast.mining.versions.metrics.process import Revision
from faultcast.syntax.languages.source import SourceFile, Tokens

if TYPE_CHECKING:
    from faultcast.mining.versions.metrics.structure import Snapshot

Profile = Literal["compact", "full"]


class ChangedFile(Struct, frozen=True):
    """A file as a change leaves it."""

    path: str
    source: SourceFile
    written: Sequence[int]  # the lines of new code, counted from 1
    features: np.ndarray  # of the change to it
    revisions: Sequence[Revision]  # of the last year, this change included
    snapshot: "Snapshot"  # the last measured version
    snapshot_path: str | None  # its path there


class Scorer(Protocol):
    def score(self, files: Sequence[ChangedFile]) -> np.ndarray:
        """[files, outputs]: chances of a defect. Earlier files get more of the budget."""

    def score_whole(self, metrics: np.ndarray, tokens: Sequence[Tokens]) -> np.ndarray:
        """The chance of each file as it stands, which is the first output of `score` too."""


class Parts(Protocol):
    """The files of a stored model."""

    @property
    def folder(self) -> Path: ...

    def arrays(self, name: str) -> Mapping[str, np.ndarray]: ...


class ChangeRows(Struct, frozen=True):
    names: Sequence[str]
    features: np.ndarray
    defective: np.ndarray


class TrainingData(Struct, frozen=True):
    """Files of versions, oldest first, and changes, with their labels as they stood at one time."""

    metrics: np.ndarray
    tokens: Sequence[Tokens]
    defective: np.ndarray
    unlabelled: Sequence[Tokens] = ()
    changes: ChangeRows | None = None  # a pool has none, since it only forecasts


class Effort(Struct, frozen=True):
    profile: Profile
    minutes: float
    device: str
    encoder: str | None = None
    seed: int = 0
    checkpoints: Path | None = None
    start: Parts | None = None  # a pooled model to adapt


class ScorerKind(Struct, frozen=True):
    outputs: tuple[str, ...]
    fit: Callable[[Path, TrainingData, Effort], None]  # writes its files into the folder
    open: Callable[[Parts], Scorer]
    reads_source: bool  # then a file's score depends on its content alone, and is slow to get
