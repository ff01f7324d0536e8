"""Keeps a mined history in the cache, so that a later run reads only the changes after it."""

import io
import json
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from mining.cache import Cache, key_for
from mining.git.commits import Walk, walk_changes
from mining.git.repository import Repository
from mining.history import History
from mining.records import Change, DiffShape, MergedCommit, Verdict
from mining.steps import Rules
from mining.summary import Summary
from mining.szz import Link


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

    def latest(self) -> tuple[History, Walk]:
        """The longest stored start of the history, which may be empty, and the changes after it."""
        for history in self._stored():
            head = history.summary.head
            walk = walk_changes(self.repository, self.until, head, mailmap_at=self.until)
            # With dates out of order, git may list commits that `head` holds already.
            if _commits(walk.changes).isdisjoint(_commits(history.changes)):
                return history, walk
        return History(), walk_changes(self.repository, self.until, None, mailmap_at=self.until)

    def save(self, history: History) -> None:
        if self.cache.folder:
            self.cache.put(self.prefix + self.until, _pack(history))

    def _stored(self) -> Iterator[History]:
        if keys := self.cache.keys(self.prefix):
            for commit in self.repository.git("rev-list", "--first-parent", self.until).split():
                if (key := self.prefix + commit) in keys and (content := self.cache.get(key)):
                    yield _unpack(content)


def _commits(changes: list[Change]) -> set[str]:
    merged = {inner.commit for change in changes for inner in change.merged}
    return merged | {change.commit for change in changes}


def _pack(history: History) -> bytes:
    merged = [[(each.commit, each.message) for each in change.merged] for change in history.changes]
    listed = {
        "changes": _columns(history.changes, Change, leave_out="merged"),
        "merged": merged,
        "verdicts": _columns(history.verdicts, Verdict),
        "shapes": _columns(history.shapes, DiffShape),
        "links": _columns(history.links, Link),
        "paths": history.paths,
        "blobs": history.blobs,
        "written": list(map(len, history.written)),
    }
    np.savez(
        packed := io.BytesIO(),
        allow_pickle=False,
        listed=np.frombuffer(json.dumps(listed).encode(), np.uint8),
        written=np.frombuffer(b"".join(history.written), np.int32),
        features=history.features,
        **history.summary.to_arrays(),
    )
    return packed.getvalue()


def _unpack(content: bytes) -> History:
    with np.load(io.BytesIO(content)) as stored:
        listed = json.loads(stored["listed"].tobytes())
        lines = array("i", stored["written"].tobytes())
        summary, features = Summary.from_arrays(stored), stored["features"]
    merged = [tuple(MergedCommit(*each) for each in inner) for inner in listed["merged"]]
    *verdicts, reverts = listed["verdicts"]
    return History(
        list(map(Change, *listed["changes"], merged)),
        list(map(Verdict, *verdicts, map(tuple, reverts))),
        summary,
        list(map(Link, *listed["links"])),
        listed["paths"],
        listed["blobs"],
        [lines[start:end] for start, end in pairwise(accumulate(listed["written"], initial=0))],
        features,
        list(map(DiffShape, *listed["shapes"])),
    )


def _columns(records: list[Any], kind: type, leave_out: str = "") -> list[list[Any]]:
    names = [field.name for field in fields(kind) if field.name != leave_out]
    return [[getattr(record, name) for record in records] for name in names]
