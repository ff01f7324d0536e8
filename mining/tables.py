"""The tables that `faultcast mine` writes."""

import gzip
import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from mining.features.table import FEATURES
from mining.git.repository import Repository
from mining.mine import History
from mining.output import cell, write_table
from mining.releases import METRIC_COLUMNS, Release


def write_tables(
    folder: Path, repository: Repository, history: History, releases: Sequence[Release]
) -> None:
    tables = {
        "commits.csv": (("commit", "time", "is_fix", "evidence"), _commits(history)),
        "links.csv": (("fix", "inducing", "path", "fix_path"), _links(history)),
        "versions.csv": (("version", "commit", "time"), _versions(history, releases)),
        "files.csv": (("version", "path", "blob", "defective", *METRIC_COLUMNS), _files(releases)),
        "changes.csv": (("commit", "path", "defective", "discounted", *FEATURES), _rows(history)),
    }
    for name, (columns, rows) in tables.items():
        write_table(folder / name, columns, rows)
    with gzip.GzipFile(folder / "sources.jsonl.gz", "wb", compresslevel=1, mtime=0) as sources:
        for blob in dict.fromkeys(blob for release in releases for blob in release.blobs):
            text = repository.blobs.read(blob).decode(errors="replace")
            sources.write(json.dumps({"blob": blob, "text": text}).encode() + b"\n")


def _commits(history: History) -> Iterator[list[object]]:
    for change, verdict in zip(history.changes, history.verdicts, strict=True):
        yield [change.commit, _iso(change.time), int(verdict.is_fix), cell(verdict.evidence)]


def _links(history: History) -> Iterator[list[object]]:
    summary = history.summary
    for link in history.links:
        fix, inducing = summary.touches.change[link.fix], summary.touches.change[link.inducing]
        if not summary.changes.discounted[inducing]:
            paths = cell(history.paths[link.inducing]), cell(history.paths[link.fix])
            yield [summary.commits[fix], summary.commits[inducing], *paths]


def _versions(history: History, releases: Sequence[Release]) -> Iterator[list[object]]:
    for release in releases:
        change = history.changes[release.version.change]
        yield [cell(release.version.name), change.commit, _iso(change.time)]


def _files(releases: Sequence[Release]) -> Iterator[list[object]]:
    for release in releases:
        name = cell(release.version.name)
        columns = release.snapshot.paths, release.blobs, release.defective, release.metrics
        for path, blob, defective, metrics in zip(*columns, strict=True):
            yield [name, cell(path), blob, int(defective), *_numbers(metrics)]


def _rows(history: History) -> Iterator[list[object]]:
    summary, defective = history.summary, history.defective
    for touch in history.rows:
        change = summary.touches.change[touch]
        flags = int(defective[touch]), int(summary.changes.discounted[change])
        numbers = _numbers(history.features[touch])
        yield [summary.commits[change], cell(history.paths[touch]), *flags, *numbers]


def _numbers(row: np.ndarray) -> list[str]:
    return [f"{value:.7g}" for value in row.tolist()]


def _iso(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat()
