"""Trains LDFR and Ada4DP on a repository's versions, and scores its past changes with them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import overload

import numpy as np
from tqdm import tqdm

from mining.git.blobs import BlobReader
from mining.java.parser import parse
from mining.java.tokens import Tokens, read_tokens
from mining.metrics.process import revisions_in_year
from mining.mine import History
from mining.releases import Release
from models.ada4dp import training as ada4dp
from models.ada4dp.config import Ada4DPConfig
from models.ldfr import training as ldfr
from models.papers import LDFR_CHANGE_FILE, LDFR_FILE, ChangedFile, PaperModels
from models.ranker.labels import labels_at

_VALIDATION_SHARE = 0.15
_RIPE_WEIGHT = 0.5  # a change counts as clean once half of all defects would have been found


@dataclass(frozen=True)
class PaperData:
    """Files of versions, oldest first, and changes, with their labels as they stood at one time."""

    metrics: np.ndarray
    blobs: list[str]
    defective: np.ndarray
    unlabelled_blobs: list[str]
    change_features: np.ndarray
    change_defective: np.ndarray

    @property
    def has_both_classes(self) -> bool:
        return all(0 < side.sum() < len(side) for side in (self.defective, self.change_defective))


def paper_data(history: History, releases: Sequence[Release], last_change: int) -> PaperData:
    """A version is labelled once it is as old as the median defect was when it was fixed."""
    change_of, times = history.summary.touches.change, history.summary.changes.time
    delays = [
        times[change_of[link.fix]] - times[change_of[link.inducing]]
        for link in history.links
        if change_of[link.fix] <= last_change
    ]
    known = [release for release in releases if release.version.change <= last_change]
    ripe_until = times[last_change] - (float(np.median(delays)) if delays else 0)
    ripe = sum(times[release.version.change] <= ripe_until for release in known[:-1])
    split = max(ripe, (len(known) + 1) // 2)
    labelled = known[:split]
    changes = labels_at(history, last_change)
    changes = changes.where(changes.weights >= _RIPE_WEIGHT)
    return PaperData(
        np.array([row for release in labelled for row in release.metrics]),
        [blob for release in labelled for blob in release.blobs],
        np.array([fix <= last_change for release in labelled for fix in release.fixed_by]),
        list(dict.fromkeys(blob for release in known[split:] for blob in release.blobs)),
        history.features[changes.touches],
        changes.defective,
    )


def train_papers(
    parts: Path,
    data: PaperData,
    blobs: BlobReader,
    config: Ada4DPConfig,
    device: str,
    checkpoints: Path | None,
) -> PaperModels:
    """Train both models, export them into `parts`, and open them as scoring does."""
    parts.mkdir(exist_ok=True)
    ldfr.train(data.metrics, data.defective, seed=config.seed).export(parts / LDFR_FILE)
    on_changes = ldfr.train(data.change_features, data.change_defective, seed=config.seed)
    on_changes.export(parts / LDFR_CHANGE_FILE)
    validation = np.arange(len(data.blobs)) >= (1 - _VALIDATION_SHARE) * len(data.blobs)
    files, unlabelled = _LazyTokens(blobs, data.blobs), _LazyTokens(blobs, data.unlabelled_blobs)
    trained = ada4dp.train(
        files, data.defective, validation, unlabelled, config, device, checkpoints
    )
    trained.export(parts)
    return PaperModels(parts)


def score_touches(
    papers: PaperModels,
    history: History,
    releases: Sequence[Release],
    blobs: BlobReader,
    touches: np.ndarray,
) -> np.ndarray:
    """[touches, PAPER_SCORES], each measured against the last version before its change."""
    summary = history.summary
    starts = [release.version.change for release in releases]
    readings = []
    for touch in tqdm(touches.tolist(), "Scoring past changes", disable=None):
        change, blob = summary.touches.change[touch], history.blobs[touch]
        assert blob
        release = releases[max(0, bisect_left(starts, change) - 1)]
        own = summary.files[summary.touches.file[touch]].touches
        in_release = bisect_left(own, summary.touches_of(release.version.change).stop)
        so_far = own[: bisect_right(own, touch)]
        file = ChangedFile(
            history.paths[touch],
            history.paths[own[in_release - 1]] if in_release else None,
            blobs.read(blob),
            history.written[touch],
            revisions_in_year(summary, so_far, summary.changes.time[change]),
        )
        readings.append(papers.measure(release.snapshot, file, papers.token_budget // 20))
    return papers.scores(readings, history.features[touches])


@dataclass(frozen=True)
class _LazyTokens(Sequence[Tokens]):
    """Ada4DP reads only as many files as its budget allows."""

    reader: BlobReader
    blobs: list[str]

    def __len__(self) -> int:
        return len(self.blobs)

    @overload
    def __getitem__(self, at: int) -> Tokens: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Tokens]: ...
    def __getitem__(self, at: int | slice) -> Tokens | Sequence[Tokens]:
        if isinstance(at, slice):
            return _LazyTokens(self.reader, self.blobs[at])
        return read_tokens(parse(self.reader.read(self.blobs[at])))
