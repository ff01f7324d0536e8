"""Keeps a mined history in the cache, so that a later run reads only the changes after it."""

from array import array
from collections.abc import Iterator
from itertools import accumulate, pairwise

import numpy as np
from msgspec import Struct, json
from msgspec.structs import asdict

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.rules import Rules
from faultcast.mining.history.state import History
from faultcast.mining.history.szz import Link
from faultcast.mining.support.arrays import Arrays, from_bytes, pack_texts, to_bytes, unpack_texts
from faultcast.mining.support.cache import Cache, key_for
from faultcast.mining.timeline.timeline import Timeline


class _Lists(Struct):
    """The fields of a dataset that are stored as JSON."""

    changes: list[Change]
    verdicts: list[Verdict]
    shapes: list[DiffShape]
    links: list[Link]
    blobs: list[str | None]
    old_blobs: list[str | None]
    is_read: list[bool]


class Checkpoints(Struct, frozen=True):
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
        """The stored dataset that reaches furthest, or an empty one, and the changes after it."""
        for dataset in self._stored():
            head = dataset.history.head
            later = walk_changes(self.repository, self.until, head, mailmap_at=self.until)
            # With dates out of order, git may list commits that `head` holds already.
            if _commits(later).isdisjoint(_commits(dataset.changes)):
                return dataset, later
        return Dataset(), walk_changes(self.repository, self.until, None, mailmap_at=self.until)

    def changes_behind(self) -> int:
        """How many changes of the main line come after the stored dataset that reaches furthest."""
        keys, line = self.cache.keys(self.prefix), self.repository.first_parent_line(self.until)
        stored = (back for back, commit in enumerate(line[::-1]) if self.prefix + commit in keys)
        return next(stored, len(line))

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
    lists = _Lists(*(getattr(dataset, name) for name in _Lists.__struct_fields__))
    arrays: Arrays = {
        "lists": np.frombuffer(json.encode(lists), np.uint8),
        "edit_paths": pack_texts(dataset.paths),
        "written": np.frombuffer(b"".join(dataset.written), np.int32),
        "written_ends": np.fromiter(accumulate(map(len, dataset.written), initial=0), np.int64),
        "features": dataset.features,
    }
    return to_bytes(arrays | dataset.history.to_arrays() | dataset.timeline.to_arrays())


def _unpack(content: bytes) -> Dataset:
    stored = from_bytes(content)
    lines = array("i", stored["written"].tobytes())
    return Dataset(
        **asdict(json.decode(stored["lists"].tobytes(), type=_Lists)),
        history=History.from_arrays(stored),
        timeline=Timeline.from_arrays(stored),
        paths=unpack_texts(stored["edit_paths"]),
        written=[lines[start:end] for start, end in pairwise(stored["written_ends"].tolist())],
        features=stored["features"],
    )
