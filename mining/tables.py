"""The tables that `faultcast mine` writes."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mining.cache import Cache, key_for
from mining.fan_out import fan_out
from mining.features.table import FEATURES
from mining.git.repository import Repository
from mining.history import History
from mining.output import cell, write_table
from mining.releases import METRIC_COLUMNS, Release
from mining.table_parts import compress_sources, format_numbers

_ROWS_PER_PART = 2000
_BLOBS_PER_PART = 200
_SECONDS_PER_NUMBER = 2e-7
_SECONDS_PER_BLOB = 2e-4


class Part(NamedTuple):
    key: str
    make: Callable[[], bytes]
    cpu_seconds: float


def write_tables(
    folder: Path, repository: Repository, history: History, releases: Sequence[Release]
) -> None:
    tables = {
        "commits.csv": (("commit", "time", "is_fix", "evidence"), _commits(history)),
        "links.csv": (("fix", "inducing", "path", "fix_path"), _links(history)),
        "versions.csv": (("version", "commit", "time"), _versions(history, releases)),
    }
    for name, (columns, rows) in tables.items():
        write_table(folder / name, columns, rows)
    quoted = cache(_quoted)
    _write_numbers(
        folder / "files.csv",
        ("version", "path", "blob", "defective", *METRIC_COLUMNS),
        _file_labels(releases, quoted),
        [release.metrics for release in releases],
        history.cache,
    )
    _write_numbers(
        folder / "changes.csv",
        ("commit", "path", "defective", "discounted", *FEATURES),
        _change_labels(history, quoted),
        [history.features[history.rows]],
        history.cache,
    )
    with (folder / "sources.jsonl.gz").open("wb") as file:
        file.writelines(_contents(_source_parts(repository, releases), history.cache))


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


def _file_labels(releases: Sequence[Release], quoted: Callable[[str], bytes]) -> Iterator[bytes]:
    for release in releases:
        name, flags = quoted(release.version.name), release.defective.tolist()
        for path, blob, defective in zip(release.paths, release.blobs, flags, strict=True):
            yield b"%b%b%b,%d," % (name, quoted(path), blob.encode(), defective)


def _change_labels(history: History, quoted: Callable[[str], bytes]) -> Iterator[bytes]:
    summary, defective = history.summary, history.defective.tolist()
    for touch in history.rows.tolist():
        change = summary.touches.change[touch]
        commit, path = summary.commits[change].encode(), quoted(history.paths[touch])
        yield b"%b,%b%d,%d," % (commit, path, defective[touch], summary.changes.discounted[change])


def _write_numbers(
    path: Path,
    columns: Sequence[str],
    labels: Iterator[bytes],
    tables: Iterable[np.ndarray],
    kept: Cache,
) -> None:
    """Later fixes change a row's label and never its numbers, so the numbers' text is kept."""
    blocks = [
        table[at : at + _ROWS_PER_PART]
        for table in tables
        for at in range(0, len(table), _ROWS_PER_PART)
    ]
    parts = [
        Part(
            key_for("numbers", each.shape, each.tobytes()),
            partial(format_numbers, each),
            each.size * _SECONDS_PER_NUMBER,
        )
        for each in blocks
    ]
    write_table(path, columns, [])
    with path.open("ab") as file:
        for numbers in _contents(parts, kept):
            file.write(b"".join([next(labels) + row for row in numbers.splitlines(keepends=True)]))


def _source_parts(repository: Repository, releases: Sequence[Release]) -> list[Part]:
    """Each version's new blobs on their own, so that the parts of old versions stay the same."""
    seen: set[str] = set()
    batches = []
    for release in releases:
        new = [blob for blob in dict.fromkeys(release.blobs) if blob not in seen]
        seen.update(new)
        batches += [new[at : at + _BLOBS_PER_PART] for at in range(0, len(new), _BLOBS_PER_PART)]
    return [
        Part(
            key_for("sources", batch),
            partial(compress_sources, repository.git_dir, batch),
            len(batch) * _SECONDS_PER_BLOB,
        )
        for batch in batches or [[]]
    ]


def _contents(parts: Sequence[Part], kept: Cache) -> Iterator[bytes]:
    def make(places: list[int]) -> Iterator[bytes]:
        cpu_seconds = sum(parts[at].cpu_seconds for at in places)
        with fan_out([parts[at].make for at in places], cpu_seconds) as made:
            yield from made

    return kept.reuse([part.key for part in parts], make)


def _quoted(text: str) -> bytes:
    """A cell and the comma after it."""
    csv.writer(row := io.StringIO()).writerow([cell(text), ""])
    return row.getvalue().removesuffix("\r\n").encode()


def _iso(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat()
