"""The per-version data that both papers' models learn from: files, labels and metrics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from tqdm import tqdm

from mining.cache import key_for
from mining.fan_out import fan_out
from mining.git.repository import Repository
from mining.history import History
from mining.measuring import measure, snapshot_in, values_in
from mining.metrics.process import PROCESS_COLUMNS, process_table
from mining.metrics.structure import STRUCTURE_COLUMNS, Snapshot
from mining.parsing import facts_of
from mining.records import Version

METRIC_COLUMNS = (*STRUCTURE_COLUMNS, *PROCESS_COLUMNS)
_SECONDS_PER_FILE = 0.0001


@dataclass(frozen=True)
class Release:
    """One version's production files, sorted by path."""

    version: Version
    paths: list[str]
    blobs: list[str]
    measured: bytes
    metrics: np.ndarray  # [files, METRIC_COLUMNS]
    fixed_by: np.ndarray  # the first change that repairs a defect held here, else infinity

    @cached_property
    def snapshot(self) -> Snapshot:
        return snapshot_in(self.measured)

    @property
    def defective(self) -> np.ndarray:
        return np.asarray(np.isfinite(self.fixed_by))


def measure_releases(
    repository: Repository, history: History, versions: Sequence[Version]
) -> list[Release]:
    filled = [
        (version, tree)
        for version, tree in zip(versions, _last_touches(history, versions), strict=True)
        if tree
    ]
    paths = [[history.paths[touch] for touch in tree] for _, tree in filled]
    blobs = [[blob for touch in tree if (blob := history.blobs[touch])] for _, tree in filled]

    def measure_missing(places: list[int]) -> Iterator[bytes]:
        needed = [blob for at in places for blob in blobs[at]]
        facts = facts_of(repository, needed, history.parsed, history.cache)
        tasks = [partial(measure, paths[at], [facts[blob] for blob in blobs[at]]) for at in places]
        with fan_out(tasks, len(needed) * _SECONDS_PER_FILE) as results:
            yield from tqdm(results, "Measuring versions", len(tasks), disable=None)

    keys = [key_for("version", *files) for files in zip(paths, blobs, strict=True)]
    releases = []
    for at, measured in enumerate(history.cache.reuse(keys, measure_missing)):
        version, tree = filled[at]
        files = [history.summary.touches.file[touch] for touch in tree]
        process = process_table(history.summary, version.change, files)
        metrics, fixed_by = (
            np.hstack([values_in(measured), process]),
            _first_fixes(history, version, files),
        )
        releases.append(Release(version, paths[at], blobs[at], measured, metrics, fixed_by))
    return releases


def _last_touches(history: History, versions: Sequence[Version]) -> Iterator[list[int]]:
    """For each version, the last touch of every file that it holds."""
    summary = history.summary
    latest: dict[int, int] = {}
    done = 0
    for version in versions:
        end = summary.touches_of(version.change).stop
        latest.update(zip(summary.touches.file[done:end], range(done, end), strict=True))
        latest = {file: touch for file, touch in latest.items() if history.blobs[touch]}
        done = end
        yield sorted(latest.values(), key=history.paths.__getitem__)


def _first_fixes(history: History, version: Version, files: list[int]) -> np.ndarray:
    touches = history.summary.touches
    present = set(files)
    first = np.full(len(history.summary.files), np.inf)
    for link in history.links:
        if touches.change[link.inducing] <= version.change < touches.change[link.fix]:
            # Code that later moved to a new file still lies where it was written.
            holder = link.fix if touches.file[link.fix] in present else link.inducing
            file = touches.file[holder]
            first[file] = min(first[file], touches.change[link.fix])
    return first[files]
