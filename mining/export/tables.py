"""The tables that `faultcast mine` writes."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.export.parts import compress_sources, format_numbers
from faultcast.mining.features.table import FEATURES
from faultcast.mining.git.repository import Repository
from faultcast.mining.support.cache import Cache, key_for
from faultcast.mining.support.fan_out import fan_out
from faultcast.mining.support.output import cell, write_table
from faultcast.mining.versions.measuring import METRIC_COLUMNS, MeasuredVersion

_ROWS_PER_PART = 2000
_BLOBS_PER_PART = 200
_SECONDS_PER_NUMBER = 2e-7
_SECONDS_PER_BLOB = 2e-4


class CachedPart(NamedTuple):
    key: str
    make: Callable[[], bytes]
    cpu_seconds: float


def write_tables(
    folder: Path,
    repository: Repository,
    dataset: Dataset,
    versions: Sequence[MeasuredVersion],
    kept: Cache,
) -> None:
    tables = {
        "commits.csv": (("commit", "time", "is_fix", "evidence"), _commits(dataset)),
        "links.csv": (("fix", "inducing", "path", "fix_path", "known"), _links(dataset)),
        "versions.csv": (("version", "commit", "time"), _versions(dataset, versions)),
    }
    for name, (columns, rows) in tables.items():
        write_table(folder / name, columns, rows)
    quoted = cache(_quoted)
    _write_numbers(
        folder / "files.csv",
        ("version", "path", "blob", "defective", *METRIC_COLUMNS),
        _file_labels(versions, quoted),
        [version.metrics for version in versions],
        kept,
    )
    _write_numbers(
        folder / "changes.csv",
        ("commit", "path", "defective", "discounted", *FEATURES),
        _change_labels(dataset, quoted),
        [dataset.features[dataset.reviewable]],
        kept,
    )
    with (folder / "sources.jsonl.gz").open("wb") as file:
        file.writelines(_contents(_source_parts(repository, versions), kept))


def _commits(dataset: Dataset) -> Iterator[list[object]]:
    for change, verdict in zip(dataset.changes, dataset.verdicts, strict=True):
        yield [change.commit, _iso(change.time), int(verdict.is_fix), cell(verdict.evidence)]


def _links(dataset: Dataset) -> Iterator[list[object]]:
    history = dataset.history
    for link in dataset.links:
        fix, inducing = history.edits.change[link.fix], history.edits.change[link.inducing]
        if link.is_stated or not history.changes.discounted[inducing]:
            paths = cell(dataset.paths[link.inducing]), cell(dataset.paths[link.fix])
            yield [history.commits[fix], history.commits[inducing], *paths, link.known]


def _versions(dataset: Dataset, versions: Sequence[MeasuredVersion]) -> Iterator[list[object]]:
    for version in versions:
        change = dataset.changes[version.change]
        yield [cell(version.name), change.commit, _iso(change.time)]


def _file_labels(
    versions: Sequence[MeasuredVersion], quoted: Callable[[str], bytes]
) -> Iterator[bytes]:
    for version in versions:
        name, flags = quoted(version.name), version.defective.tolist()
        for path, blob, defective in zip(version.paths, version.blobs, flags, strict=True):
            yield b"%b%b%b,%d," % (name, quoted(path), blob.encode(), defective)


def _change_labels(dataset: Dataset, quoted: Callable[[str], bytes]) -> Iterator[bytes]:
    history, defective = dataset.history, dataset.defective.tolist()
    for edit_id in dataset.reviewable.tolist():
        change = history.edits.change[edit_id]
        commit, path = history.commits[change].encode(), quoted(dataset.paths[edit_id])
        discounted = history.changes.discounted[change]
        yield b"%b,%b%d,%d," % (commit, path, defective[edit_id], discounted)


def _write_numbers(
    path: Path,
    columns: Sequence[str],
    labels: Iterator[bytes],
    tables: Iterable[np.ndarray],
    kept: Cache,
) -> None:
    """Write a table of labels and numbers. The numbers never change, so their text is cached."""
    blocks = [
        table[at : at + _ROWS_PER_PART]
        for table in tables
        for at in range(0, len(table), _ROWS_PER_PART)
    ]
    parts = [
        CachedPart(
            key_for("numbers", block.shape, block.tobytes()),
            partial(format_numbers, block),
            block.size * _SECONDS_PER_NUMBER,
        )
        for block in blocks
    ]
    write_table(path, columns, [])
    with path.open("ab") as file:
        for numbers in _contents(parts, kept):
            file.write(b"".join([next(labels) + row for row in numbers.splitlines(keepends=True)]))


def _source_parts(repository: Repository, versions: Sequence[MeasuredVersion]) -> list[CachedPart]:
    """Blobs come in the order in which versions first have them, so old parts stay cached."""
    blobs = list(dict.fromkeys(blob for version in versions for blob in version.blobs))
    batches = [blobs[at : at + _BLOBS_PER_PART] for at in range(0, len(blobs), _BLOBS_PER_PART)]
    return [
        CachedPart(
            key_for("sources", batch),
            partial(compress_sources, repository.git_dir, batch),
            len(batch) * _SECONDS_PER_BLOB,
        )
        for batch in batches or [[]]
    ]


def _contents(parts: Sequence[CachedPart], kept: Cache) -> Iterator[bytes]:
    def make(places: list[int]) -> Iterator[bytes]:
        cpu_seconds = sum(parts[at].cpu_seconds for at in places)
        with fan_out([parts[at].make for at in places], cpu_seconds) as made:
            yield from made

    return kept.reuse([part.key for part in parts], make)


def _quoted(text: str) -> bytes:
    """A cell and the comma after it."""
    row = io.StringIO()
    csv.writer(row).writerow([cell(text), ""])
    return row.getvalue().removesuffix("\r\n").encode()


def _iso(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat()
