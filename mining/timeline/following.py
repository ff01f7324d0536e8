"""Moves a timeline to a commit, reading only what it lacks, and keeps it between runs."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from faultcast.mining.fixes.verdict import DiffShape
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.patches import stream_listings
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.arrays import from_bytes, to_bytes
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.progress import progress
from faultcast.mining.timeline.timeline import Timeline
from faultcast.syntax.languages.registry import SOURCE_GLOBS
from faultcast.syntax.languages.skipping import SkipReason

KEPT_TIMELINES = 4  # for each repository, so that a few base branches each have one
_CLOSE = 50  # changes that are quicker to read than another stored timeline
_CHANGES_PER_TASK = 250
_TYPICAL_LINES = 30  # of code in a file's edit, since a listing counts none

IsFix = Callable[[Change, DiffShape], bool]


class TimelineCursor:
    def __init__(
        self,
        repository: Repository,
        scope: Scope,
        is_fix: IsFix,
        cache: Cache,
        key: str,
        seed: Callable[[], Timeline],
    ) -> None:
        """`key` stands for all that a stored timeline depends on."""
        self._repository, self._scope, self._is_fix = repository, scope, is_fix
        self._cache, self._key, self._seed = cache, key, seed
        self.timeline = Timeline()
        self._loaded_from: str | None = None
        self.has_news = False

    def move_to(self, commit: str) -> None:
        if self.timeline.head == commit:
            return
        if self.timeline.head:
            length = self._shared(self.timeline, commit)[0]
        else:
            length = self._load_nearest(commit)
        if length < len(self.timeline):
            self._loaded_from = None  # it knows more than we shall, so it stays
        self.timeline.rewind(length)
        if self.timeline.head != commit:
            changes = walk_changes(self._repository, commit, self.timeline.head)
            listed = zip(changes, self._listings(changes), strict=True)
            for change, patches in progress(listed, "Reading the history", len(changes)):
                self.add(change, patches)

    def add(self, change: Change, patches: Sequence[Patch]) -> None:
        reasons = [self._scope.skip_reason(patch.path) for patch in patches]
        files = [patch for patch, reason in zip(patches, reasons, strict=True) if not reason]
        new_files = sum(patch.old_blob is None for patch in files)
        shape = DiffShape(
            len(files), _TYPICAL_LINES * len(files), 0, new_files, reasons.count(SkipReason.TEST)
        )
        self.timeline.add(change, patches, not change.joins and self._is_fix(change, shape))
        self.has_news = True

    def save(self) -> None:
        if self.has_news and self._cache.folder and self.timeline.head:
            name = f"{self._key}-{self.timeline.head}"
            self._cache.put(name, to_bytes(self.timeline.to_arrays()))
            outdated = self._cache.newest("timeline-")[KEPT_TIMELINES:]
            if self._loaded_from and self._loaded_from != name:
                outdated.append(self._loaded_from)
            self._cache.drop(outdated)
            self._loaded_from, self.has_news = name, False

    def _load_nearest(self, commit: str) -> int:
        """Take the stored timeline that lacks least. Returns how much of it leads to `commit`."""
        best_length, best_lack = -1, 0
        for name, timeline in self._candidates():
            length, lack = self._shared(timeline, commit)
            if length > best_length:
                best_length, best_lack = length, lack
                self.timeline, self._loaded_from = timeline, name
            if best_length and best_lack <= _CLOSE:
                break
        return best_length

    def _candidates(self) -> Iterator[tuple[str | None, Timeline]]:
        """The stored timelines with their names, newest first, and then the seed."""
        for name in self._cache.newest(self._key):
            if content := self._cache.get(name):
                yield name, Timeline.from_arrays(from_bytes(content))
        yield None, self._seed()

    def _shared(self, timeline: Timeline, commit: str) -> tuple[int, int]:
        """How many of its changes lead to `commit`, and how many first parents it lacks."""
        if not timeline:
            return 0, 0
        rows = zip(timeline.commits, timeline.depth, range(1, len(timeline) + 1), strict=True)
        lengths = {known: length for known, depth, length in rows if not depth}
        found = self._repository.nearest_first_parent(commit, lengths.keys())
        return (lengths[found[0]], found[1]) if found else (0, 0)

    def _listings(self, changes: Sequence[Change]) -> Iterator[list[Patch]]:
        """From several git processes at once. A join's files are those of its branch's changes."""
        pairs = [
            (change.commit, change.commit if change.joins else change.parent) for change in changes
        ]
        size = max(_CHANGES_PER_TASK, len(pairs) // (4 * (os.cpu_count() or 1)))

        def read(start: int) -> list[list[Patch]]:
            return list(
                stream_listings(self._repository, pairs[start : start + size], SOURCE_GLOBS)
            )

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            yield from chain.from_iterable(pool.map(read, range(0, len(pairs), size)))
