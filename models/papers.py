"""LDFR's and Ada4DP's estimates for files as changed, in training and in scoring alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mining.java.facts import read_facts
from mining.java.parser import parse
from mining.java.tokens import read_tokens
from mining.metrics.process import Revision, process_metrics
from mining.metrics.structure import Snapshot
from models.ada4dp.scoring import Ada4DPScorer
from models.ldfr.scoring import LDFRScorer

LDFR_FILE = "ldfr.npz"  # fitted on versions' metrics, as published
LDFR_CHANGE_FILE = "ldfr-change.npz"  # fitted on changes' features


@dataclass(frozen=True)
class ChangedFile:
    path: str
    snapshot_path: str | None  # its path when the snapshot was taken
    source: bytes
    written: Sequence[int]  # the lines of new code, counted from 1
    revisions: Sequence[Revision]  # of the last year, this change included


@dataclass(frozen=True)
class Reading:
    """All that is kept of a file once it has been read."""

    metrics: np.ndarray
    file: float
    changed: float
    tokens_read: int


class PaperModels:
    def __init__(self, parts: Path) -> None:
        self._ldfr = LDFRScorer(parts / LDFR_FILE)
        self._ldfr_change = LDFRScorer(parts / LDFR_CHANGE_FILE)
        self._ada4dp = Ada4DPScorer(parts)
        self.token_budget = self._ada4dp.token_budget

    def measure(self, snapshot: Snapshot, file: ChangedFile, budget: int) -> Reading:
        structure = snapshot.measure_changed(file.path, read_facts(file.source), file.snapshot_path)
        metrics = np.concatenate([structure, process_metrics(file.revisions)])
        estimate = self._ada4dp.score(read_tokens(parse(file.source)), file.written, budget)
        return Reading(metrics, estimate.file, estimate.changed, estimate.tokens_read)

    def scores(self, readings: Sequence[Reading], features: np.ndarray) -> np.ndarray:
        """[files, PAPER_SCORES]"""
        ldfr = self._ldfr.predict(np.array([reading.metrics for reading in readings]))
        ada4dp = [(reading.file, reading.changed) for reading in readings]
        return np.column_stack([ldfr, self._ldfr_change.predict(features), ada4dp])
