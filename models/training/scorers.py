"""Trains the scorers on a repository's versions, and scores its past changes with them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.blobs import BlobReader
from faultcast.mining.languages.source import SourceFile
from faultcast.mining.lines.edits import source_file
from faultcast.mining.versions.measuring import MeasuredVersion
from faultcast.mining.versions.metrics.process import revisions_in_year
from faultcast.models.scorers.interface import ChangedFile, Effort, TrainingData
from faultcast.models.scorers.registry import SCORERS, Panel, Scores, scorer_kind
from faultcast.models.storage.parts import StoredParts
from faultcast.models.training.labels import labels_at

_RIPE_WEIGHT = 0.5  # a change counts as clean once half of all defects would have been found
_BUDGET_SHARE = 0.05  # of a pull request's, for each past edit


def training_data(
    dataset: Dataset, versions: Sequence[MeasuredVersion], blobs: BlobReader, last_change: int
) -> TrainingData:
    """A version is labelled once it is as old as the median defect was when it was fixed."""
    change_of, times = dataset.history.edits.change, dataset.history.changes.time
    delays = [
        times[change_of[link.fix]] - times[change_of[link.inducing]]
        for link in dataset.links
        if change_of[link.fix] <= last_change
    ]
    known = [version for version in versions if version.change <= last_change]
    ripe_until = times[last_change] - (float(np.median(delays)) if delays else 0)
    ripe = sum(times[version.change] <= ripe_until for version in known[:-1])
    split = max(ripe, (len(known) + 1) // 2)
    labelled = known[:split]
    files = _sources(labelled, blobs)
    changes = labels_at(dataset, last_change)
    changes = changes.where(changes.weights >= _RIPE_WEIGHT)
    return TrainingData(
        np.array([row for version in labelled for row in version.metrics]),
        [files[blob] for version in labelled for blob in version.blobs],
        np.array([fix <= last_change for version in labelled for fix in version.fixed_by]),
        list(_sources(known[split:], blobs).values()),
        dataset.features[changes.edits],
        changes.defective,
    )


def _sources(versions: Sequence[MeasuredVersion], blobs: BlobReader) -> dict[str, SourceFile]:
    paths = {b: path for each in versions for b, path in zip(each.blobs, each.paths, strict=True)}
    return {blob: source_file(blobs, path, blob) for blob, path in paths.items()}


def train_panel(folder: Path, data: TrainingData, effort: Effort) -> Panel:
    """Train every scorer, export them into `folder`, and open them as scoring does."""
    for name in SCORERS:
        scorer_kind(name).fit(folder, data, effort)
    return Panel(SCORERS, StoredParts(folder))


def score_edits(
    panel: Panel,
    dataset: Dataset,
    versions: Sequence[MeasuredVersion],
    blobs: BlobReader,
    edits: np.ndarray,
) -> Scores:
    """Each edit is measured against the last version before its change."""
    history = dataset.history
    starts = [version.change for version in versions]
    rows = []
    for edit_id in tqdm(edits.tolist(), "Scoring past changes", disable=None):
        change = history.edits.change[edit_id]
        version = versions[max(0, bisect_left(starts, change) - 1)]
        own = history.files[history.edits.file[edit_id]].edits
        in_version = bisect_left(own, history.edits_of(version.change).stop)
        so_far = own[: bisect_right(own, edit_id)]
        file = ChangedFile(
            dataset.paths[edit_id],
            source_file(blobs, dataset.paths[edit_id], dataset.blobs[edit_id]),
            dataset.written[edit_id],
            dataset.features[edit_id],
            revisions_in_year(history, so_far, history.changes.time[change]),
            version.snapshot,
            dataset.paths[own[in_version - 1]] if in_version else None,
        )
        rows.append(panel.score([file], _BUDGET_SHARE))
    return {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
