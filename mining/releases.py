"""The per-version data that both papers' models learn from: files, labels and metrics."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from mining.git.commits import place_tags
from mining.git.repository import Repository
from mining.java.facts import JavaFacts, read_facts
from mining.metrics.process import PROCESS_COLUMNS, process_metrics, revisions_in_year
from mining.metrics.structure import STRUCTURE_COLUMNS, Snapshot, measure_version
from mining.mine import History, MiningOptions
from mining.records import Version
from mining.versions import choose_versions

METRIC_COLUMNS = (*STRUCTURE_COLUMNS, *PROCESS_COLUMNS)
_BLOBS_PER_TASK = 100


@dataclass(frozen=True)
class Release:
    """One version's production files, sorted by path."""

    version: Version
    blobs: list[str]
    snapshot: Snapshot
    metrics: np.ndarray  # [files, METRIC_COLUMNS]
    fixed_by: np.ndarray  # the first change that repairs a defect held here, else infinity

    @property
    def defective(self) -> np.ndarray:
        return np.asarray(np.isfinite(self.fixed_by))


def find_versions(
    repository: Repository, history: History, options: MiningOptions
) -> list[Version]:
    tags, times = place_tags(repository, history.changes), history.summary.changes.time
    return choose_versions(tags, times, options.versions_per_year, options.tag_pattern)


def measure_releases(
    repository: Repository, history: History, versions: Sequence[Version]
) -> list[Release]:
    trees = list(_last_touches(history, versions))
    blobs = [[blob for touch in tree if (blob := history.blobs[touch])] for tree in trees]
    facts = _read_facts(repository, list(dict.fromkeys(blob for tree in blobs for blob in tree)))
    snapshots = Parallel(return_as="generator")(
        delayed(measure_version)(
            {history.paths[touch]: facts[blob] for touch, blob in zip(*each, strict=True)}
        )
        for each in zip(trees, blobs, strict=True)
    )
    progress = tqdm(snapshots, "Measuring versions", len(versions), disable=None)
    return [
        Release(
            version,
            tree_blobs,
            snapshot,
            np.hstack([snapshot.values, _process_metrics(history, version, tree)]),
            _first_fixes(history, version, tree),
        )
        for snapshot, version, tree, tree_blobs in zip(
            progress, versions, trees, blobs, strict=True
        )
        if tree
    ]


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


def _read_facts(repository: Repository, blobs: list[str]) -> dict[str, JavaFacts]:
    batches = [blobs[at : at + _BLOBS_PER_TASK] for at in range(0, len(blobs), _BLOBS_PER_TASK)]
    contents = (list(map(repository.blobs.read, batch)) for batch in batches)
    parsed = Parallel(return_as="generator")(map(delayed(_parse_batch), contents))
    progress = tqdm(parsed, "Parsing Java", len(batches), disable=None)
    return dict(zip(blobs, (facts for batch in progress for facts in batch), strict=True))


def _parse_batch(sources: Iterable[bytes]) -> list[JavaFacts]:
    return [read_facts(source) for source in sources]


def _process_metrics(history: History, version: Version, tree: list[int]) -> np.ndarray:
    summary = history.summary
    now = summary.changes.time[version.change]
    rows = []
    for touch in tree:
        own = summary.files[summary.touches.file[touch]].touches
        so_far = own[: bisect_left(own, touch) + 1]
        rows.append(process_metrics(revisions_in_year(summary, so_far, now)))
    return np.array(rows)


def _first_fixes(history: History, version: Version, tree: list[int]) -> np.ndarray:
    touches = history.summary.touches
    present = {touches.file[touch] for touch in tree}
    first: dict[int, float] = defaultdict(lambda: np.inf)
    for link in history.links:
        if touches.change[link.inducing] <= version.change < touches.change[link.fix]:
            # Code that later moved to a new file still lies where it was written.
            holder = link.fix if touches.file[link.fix] in present else link.inducing
            file = touches.file[holder]
            first[file] = min(first[file], touches.change[link.fix])
    return np.array([first[touches.file[touch]] for touch in tree])
