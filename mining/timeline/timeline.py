"""The changes that lead to a commit, and the source files of each.

Everything is kept in columns that only grow, so that it saves, loads and rewinds quickly. Whether
a change is a fix depends on its message, and often on its lines. Both are read on demand.
"""

import math
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol, Self

import numpy as np

from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.records import Change
from faultcast.mining.history.clock import Clock
from faultcast.mining.history.szz import SWEEP_FILES
from faultcast.mining.support.arrays import Arrays, pack_texts, unpack_texts

NONE = -1
# Whether a change is a fix: its message is unread, its lines must decide, or they have said no.
_NO, _YES, _UNREAD, _UNDECIDED, _RULED_OUT = 0, 1, -2, -1, 2
_CHANGE_COLUMNS = ("elapsed", "believed", "date", "depth", "_is_fix", "first_edit")
_EDIT_COLUMNS = ("change", "path", "previous")


class FixJudge(Protocol):
    """Says which changes are fixes. Each is given as its commit, and then those that it merged."""

    def by_messages(self, changes: Sequence[Sequence[str]]) -> list[bool | None]:
        """Whether each change is a fix by its messages alone, or None if its lines decide."""

    def by_lines(self, changes: Sequence[Sequence[str]]) -> list[bool]:
        """Whether each change is a fix, with its lines read too. This is much slower."""


class Timeline:
    judge: FixJudge  # set by whoever adds changes without saying whether they are fixes

    def __init__(self) -> None:
        self.commits: list[str] = []
        self.elapsed, self.believed, self.date = array("q"), array("q"), array("q")  # the clock
        self.depth, self._is_fix, self.first_edit = array("q"), array("q"), array("q")
        self._merged: list[str] = []  # the ids inside each change that was added without a verdict
        self.risk = array("d")  # of each change, by the model in use; NaN until it is needed
        # For each edit: its change, its path's number, and the file's edit before it.
        self.change, self.path, self.previous = array("q"), array("q"), array("q")
        self._blobs = bytearray()  # for each edit, the old id and the new one; zeros for none
        self.paths: list[str] = []
        self._numbers: dict[str, int] = {}
        self._latest = array("q")  # the latest edit under each path
        self._sweeps: set[int] = set()  # the changes to very many files
        self.is_saved = True  # False once it holds something that the cache lacks

    def __len__(self) -> int:
        return len(self.commits)

    @property
    def head(self) -> str | None:
        return self.commits[-1] if self.commits else None

    def clock(self, before: int) -> Clock:
        at = before - 1
        return Clock(self.elapsed[at], self.believed[at], self.date[at]) if before else Clock()

    def add(self, change: Change, patches: Sequence[Patch], is_fix: bool | None) -> None:
        """With None for `is_fix`, the change is judged when it is first asked about."""
        number, clock = len(self), self.clock(len(self)).after(change)
        self.commits.append(change.commit)
        self.is_saved = False
        if len(patches) >= SWEEP_FILES:
            self._sweeps.add(number)
        inside = change.merged if is_fix is None else ()
        self._merged.append(" ".join([inner.commit for inner in inside]))
        flag = _UNREAD if is_fix is None else is_fix
        row = clock.elapsed, clock.believed, clock.previous, change.depth, flag, len(self.change)
        for name, value in zip(_CHANGE_COLUMNS, row, strict=True):
            getattr(self, name).append(value)
        self.risk.append(math.nan)
        nothing = "0" * len(change.commit)
        numbers, latest = self._numbers, self._latest
        for patch in () if change.joins else patches:
            if patch.path not in numbers:
                numbers[patch.path] = len(self.paths)
                self.paths.append(patch.path)
                latest.append(NONE)
            self.previous.append(
                latest[numbers[patch.old_path]] if patch.old_path in numbers else NONE
            )
            latest[numbers[patch.path]] = len(self.change)
            self.change.append(number)
            self.path.append(numbers[patch.path])
            self._blobs += bytes.fromhex((patch.old_blob or nothing) + (patch.blob or nothing))

    def fixes_among(self, changes: Iterable[int]) -> set[int]:
        """Which of these changes are fixes. Asking about many at once is much quicker."""
        asked = self.possible_fixes(changes)
        if undecided := sorted(at for at in asked if self._is_fix[at] == _UNDECIDED):
            verdicts = self.judge.by_lines(self._commits_of(undecided))
            for change, is_fix in zip(undecided, verdicts, strict=True):
                self._is_fix[change], self.is_saved = _YES if is_fix else _RULED_OUT, False
        return {change for change in asked if self._is_fix[change] == _YES}

    def possible_fixes(self, changes: Iterable[int]) -> set[int]:
        """Those whose messages leave it possible that they are fixes. No line is read."""
        verdict_of = self._is_fix
        asked = {change for change in changes if verdict_of[change] != _NO}
        if unread := sorted(at for at in asked if verdict_of[at] == _UNREAD):
            verdicts = self.judge.by_messages(self._commits_of(unread))
            for change, is_fix in zip(unread, verdicts, strict=True):
                verdict_of[change] = _UNDECIDED if is_fix is None else is_fix
            self.is_saved = False
            asked -= {change for change in unread if verdict_of[change] == _NO}
        return asked

    def _commits_of(self, changes: Iterable[int]) -> list[list[str]]:
        return [[self.commits[at], *self._merged[at].split()] for at in changes]

    def rewind(self, length: int) -> None:
        """Forget all but the first changes."""
        if length >= len(self):
            return
        edits = self.first_edit[length]
        del self._blobs[edits * len(self.commits[0]) :]
        del self.commits[length:], self.risk[length:], self._merged[length:]
        for names, kept in ((_CHANGE_COLUMNS, length), (_EDIT_COLUMNS, edits)):
            for name in names:
                del getattr(self, name)[kept:]
        self._index()

    def edits_of(self, change: int) -> range:
        end = self.first_edit[change + 1] if change + 1 < len(self) else len(self.change)
        return range(self.first_edit[change], end)

    def path_of(self, edit: int) -> str:
        return self.paths[self.path[edit]]

    def blobs_of(self, edit: int) -> tuple[str | None, str | None]:
        """The ids of the file's contents before and after the edit."""
        width = len(self.commits[0])
        both = self._blobs[edit * width : (edit + 1) * width].hex()
        old, new = (blob if blob.strip("0") else None for blob in (both[:width], both[width:]))
        return old, new

    def latest_edit(self, path: str, before: int) -> int:
        """The last edit under this path in the first `before` changes, or NONE."""
        edit = self._latest[self._numbers[path]] if path in self._numbers else NONE
        if edit == NONE or self.change[edit] < before:
            return edit
        # A later edit cannot lead back to it, because another file may have taken the path.
        earlier = np.frombuffer(self.path, np.int64, self.first_edit[before])
        return int(np.flatnonzero(earlier == self._numbers[path]).max(initial=NONE))

    def past(self, path: str, before: int) -> Iterator[int]:
        """The edits of the file that had this path before the change `before`, newest first.

        The file is followed through renames. Edits that were part of a sweep are left out.
        """
        edit = self.latest_edit(path, before)
        while edit != NONE:
            if self.change[edit] not in self._sweeps:
                yield edit
            edit = self.previous[edit]

    def to_arrays(self) -> Arrays:
        columns = {name.lstrip("_"): np.array(getattr(self, name)) for name in _CHANGE_COLUMNS}
        columns |= {name: np.array(getattr(self, name), np.int32) for name in _EDIT_COLUMNS}
        texts = {"commits": pack_texts(self.commits), "paths": pack_texts(self.paths)}
        texts["merged"] = pack_texts(self._merged)
        others = {"blobs": np.array(self._blobs, np.uint8), "risk": np.array(self.risk)}
        return columns | texts | others

    @classmethod
    def from_arrays(cls, stored: Mapping[str, np.ndarray]) -> Self:
        timeline = cls()
        for name in (*_CHANGE_COLUMNS, *_EDIT_COLUMNS):
            getattr(timeline, name).frombytes(stored[name.lstrip("_")].astype(np.int64).tobytes())
        timeline.commits = unpack_texts(stored["commits"])
        timeline.paths = unpack_texts(stored["paths"])
        # A trained model's timeline has every verdict, and older ones have no such column.
        timeline._merged = (
            unpack_texts(stored["merged"]) if "merged" in stored else [""] * len(timeline)
        )
        timeline._blobs = bytearray(stored["blobs"].tobytes())
        timeline.risk.frombytes(stored["risk"].tobytes())
        timeline._index()
        return timeline

    def _index(self) -> None:
        numbers = np.array(self.path, np.int64)
        del self.paths[numbers.max(initial=NONE) + 1 :]
        self._numbers = dict(zip(self.paths, range(len(self.paths)), strict=True))
        latest = np.full(len(self.paths), NONE, np.int64)
        np.maximum.at(latest, numbers, np.arange(len(numbers)))
        self._latest = array("q", latest.tobytes())
        self._sweeps = set(np.flatnonzero(np.bincount(self.change) >= SWEEP_FILES).tolist())
