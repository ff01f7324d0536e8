"""The per-version data that both papers' models learn from: files, labels and metrics."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.support.arrays import from_bytes, to_bytes
from faultcast.mining.support.cache import key_for
from faultcast.mining.support.fan_out import fan_out
from faultcast.mining.support.progress import progress
from faultcast.mining.versions.choosing import Version
from faultcast.mining.versions.metrics.process import PROCESS_COLUMNS, process_table
from faultcast.mining.versions.metrics.structure import STRUCTURE_COLUMNS, Snapshot, measure_version
from faultcast.mining.versions.parsing import FactStore
from faultcast.syntax.languages.facts import FileFacts

METRIC_COLUMNS = (*STRUCTURE_COLUMNS, *PROCESS_COLUMNS)
_SECONDS_PER_FILE = 0.0001


class MeasuredVersion(Version, frozen=True, dict=True):
    """One version's production files, sorted by path."""

    paths: list[str]
    blobs: list[str]
    files: list[int]  # their numbers in the history
    structure: bytes  # as `Snapshot.to_arrays` gives it, in the form that the cache holds
    metrics: np.ndarray  # [files, METRIC_COLUMNS]
    fixed_by: np.ndarray  # the first change that repairs a defect held here, else infinity

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot.from_arrays(from_bytes(self.structure))

    @property
    def path_of_blob(self) -> dict[str, str]:
        return dict(zip(self.blobs, self.paths, strict=True))

    @property
    def defective(self) -> np.ndarray:
        return np.asarray(np.isfinite(self.fixed_by))


def measure_versions(
    store: FactStore, dataset: Dataset, versions: Sequence[Version]
) -> list[MeasuredVersion]:
    filled = [
        (version, tree)
        for version, tree in zip(versions, _last_edits(dataset, versions), strict=True)
        if tree
    ]
    paths = [[dataset.paths[edit_id] for edit_id in tree] for _, tree in filled]
    blobs = [[blob for edit_id in tree if (blob := dataset.blobs[edit_id])] for _, tree in filled]

    def measure_missing(places: list[int]) -> Iterator[bytes]:
        needed = [file for at in places for file in zip(blobs[at], paths[at], strict=True)]
        facts = store.facts_of(dict(needed))
        tasks = [partial(_measure, paths[at], [facts[blob] for blob in blobs[at]]) for at in places]
        with fan_out(tasks, len(needed) * _SECONDS_PER_FILE) as results:
            yield from progress(results, "Measuring versions", len(tasks))

    keys = [key_for("version", *files) for files in zip(paths, blobs, strict=True)]
    measured = []
    for at, structure in enumerate(store.options.cache.reuse(keys, measure_missing)):
        version, tree = filled[at]
        files = [dataset.history.edits.file[edit_id] for edit_id in tree]
        process = process_table(dataset.history, version.change, files)
        metrics = np.hstack([from_bytes(structure)["values"], process])
        fixed_by = _first_fixes(dataset, version, files)
        measured.append(
            MeasuredVersion(
                version.name,
                version.change,
                paths[at],
                blobs[at],
                files,
                structure,
                metrics,
                fixed_by,
            )
        )
    return measured


def _measure(paths: Sequence[str], facts: Sequence[bytes]) -> bytes:
    snapshot = measure_version(dict(zip(paths, map(FileFacts.from_json, facts), strict=True)))
    return to_bytes(snapshot.to_arrays())


def _last_edits(dataset: Dataset, versions: Sequence[Version]) -> Iterator[list[int]]:
    """For each version, the last edit of every file that it holds."""
    history = dataset.history
    latest: dict[int, int] = {}
    done = 0
    for version in versions:
        end = history.edits_of(version.change).stop
        on_line = (
            at for at in range(done, end) if not dataset.changes[history.edits.change[at]].depth
        )
        latest.update((history.edits.file[at], at) for at in on_line)
        latest = {file: edit_id for file, edit_id in latest.items() if dataset.blobs[edit_id]}
        done = end
        yield sorted(latest.values(), key=dataset.paths.__getitem__)


def _first_fixes(dataset: Dataset, version: Version, files: list[int]) -> np.ndarray:
    edits = dataset.history.edits
    present = set(files)
    first = np.full(len(dataset.history.files), np.inf)
    for link in dataset.links:
        if edits.change[link.inducing] <= version.change < edits.change[link.fix]:
            # Code that later moved to a new file still lies where it was written.
            holder = link.fix if edits.file[link.fix] in present else link.inducing
            file = edits.file[holder]
            first[file] = min(first[file], edits.change[link.fix])
    return first[files]
