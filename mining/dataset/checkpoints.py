"""Keeps a mined history in the cache, so that a later run reads only the changes after it."""

import json
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.fixes.verdict import Basis, DiffShape, Verdict
from faultcast.mining.git.commits import fold_changes, walk_changes
from faultcast.mining.git.log import drill_commits
from faultcast.mining.git.records import Change, MergedCommit
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.rules import Rules
from faultcast.mining.history.state import History
from faultcast.mining.history.szz import Link
from faultcast.mining.support.arrays import Arrays, from_bytes, to_bytes
from faultcast.mining.support.cache import Cache, key_for
from faultcast.mining.timeline.timeline import Timeline


@dataclass(frozen=True)
class Checkpoints:
    """The histories that were mined with the rules and the .mailmap that hold at `until`."""

    repository: Repository
    until: str
    cache: Cache
    prefix: str

    @staticmethod
    def find(repository: Repository, until: str, rules: Rules, cache: Cache) -> "Checkpoints":
        mailmap = repository.git("ls-tree", until, "--", ".mailmap")
        prefix = key_for("history", rules.scope, sorted(rules.ignored), mailmap)
        return Checkpoints(repository, until, cache, f"{prefix}-")

    def latest(self) -> tuple[Dataset, list[Change]]:
        """The longest stored start of the history, which may be empty, and the changes after it."""
        for dataset in self._stored():
            head = dataset.history.head
            later = walk_changes(self.repository, self.until, head, mailmap_at=self.until)
            # With dates out of order, git may list commits that `head` holds already.
            if _commits(later).isdisjoint(_commits(dataset.changes)):
                return dataset, later
        commits = drill_commits(self.repository, self.until)
        return Dataset(), fold_changes(self.repository, commits, self.until, mailmap_at=self.until)

    def save(self, dataset: Dataset) -> None:
        if self.cache.folder:
            self.cache.put(self.prefix + self.until, _pack(dataset))

    def _stored(self) -> Iterator[Dataset]:
        if keys := self.cache.keys(self.prefix):
            for commit in reversed(self.repository.first_parent_line(self.until)):
                if (key := self.prefix + commit) in keys and (content := self.cache.get(key)):
                    yield _unpack(content)


def _commits(changes: list[Change]) -> set[str]:
    merged = {inner.commit for change in changes for inner in change.merged}
    return merged | {change.commit for change in changes}


def _pack(dataset: Dataset) -> bytes:
    merged = [[(each.commit, each.message) for each in change.merged] for change in dataset.changes]
    listed = {
        "changes": _columns(dataset.changes, Change, leave_out="merged"),
        "merged": merged,
        "verdicts": _columns(dataset.verdicts, Verdict),
        "shapes": _columns(dataset.shapes, DiffShape),
        "links": _columns(dataset.links, Link),
        "paths": dataset.paths,
        "blobs": dataset.blobs,
        "old_blobs": dataset.old_blobs,
        "is_read": dataset.is_read,
        "written": list(map(len, dataset.written)),
    }
    arrays: Arrays = {
        "listed": np.frombuffer(json.dumps(listed).encode(), np.uint8),
        "written": np.frombuffer(b"".join(dataset.written), np.int32),
        "features": dataset.features,
    }
    return to_bytes(arrays | dataset.history.to_arrays() | dataset.timeline.to_arrays())


def _unpack(content: bytes) -> Dataset:
    stored = from_bytes(content)
    listed = json.loads(stored["listed"].tobytes())
    lines = array("i", stored["written"].tobytes())
    merged = [tuple(MergedCommit(*each) for each in inner) for inner in listed["merged"]]
    verdicts = [
        Verdict(is_fix, Basis(basis), detail, reported_at, tuple(reverts), inner)
        for is_fix, basis, detail, reported_at, reverts, inner in zip(
            *listed["verdicts"], strict=True
        )
    ]
    return Dataset(
        list(map(Change, *listed["changes"][:4], merged, *listed["changes"][4:])),
        verdicts,
        History.from_arrays(stored),
        Timeline.from_arrays(stored),
        list(map(Link, *listed["links"])),
        listed["paths"],
        listed["blobs"],
        listed["old_blobs"],
        listed["is_read"],
        [lines[start:end] for start, end in pairwise(accumulate(listed["written"], initial=0))],
        stored["features"],
        list(map(DiffShape, *listed["shapes"])),
    )


def _columns(records: list[Any], kind: type, leave_out: str = "") -> list[list[Any]]:
    names = [field.name for field in fields(kind) if field.name != leave_out]
    return [[getattr(record, name) for record in records] for name in names]
