"""Moves through a repository's history, reading only the changes that are not known yet."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from msgspec import field
from msgspec.structs import replace

from faultcast.mining.fixes.verdict import NO_CODE, SMALL_TESTED_EDIT, DiffShape
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.log import read_messages
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.patches import read_listings, stream_patches
from faultcast.mining.git.records import Change, MergedCommit
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.reading import ChangeReader, TracedChange
from faultcast.mining.history.replay import Judge, Replay
from faultcast.mining.history.rules import Rules
from faultcast.mining.history.state import FileState, History
from faultcast.mining.lines.marks import Marks
from faultcast.mining.support.forking import in_halves
from faultcast.mining.support.progress import progress
from faultcast.mining.timeline.store import HistoryStore
from faultcast.mining.timeline.timeline import Timeline
from faultcast.syntax.languages.registry import SOURCE_GLOBS

MANY_CHANGES = 30  # for which it pays to read on two cores
_CHANGES_PER_TASK = 250


class _RememberingReader(ChangeReader, frozen=True):
    """Saves lexing a whole file again when an earlier change has just produced that file."""

    marks: dict[str | None, Marks] = field(default_factory=dict)  # by blob

    def old_marks(self, patch: Patch, file: FileState | None) -> Marks:
        return self.marks.pop(patch.old_blob, None) or super().old_marks(patch, file)


class HistoryCursor:
    """Holds the timeline up to one commit and, on request, the origin of every line there."""

    def __init__(
        self, repository: Repository, rules: Rules, judge: Judge, store: HistoryStore
    ) -> None:
        self.repository, self.rules, self._judge, self._store = repository, rules, judge, store
        self.timeline = Timeline()
        self._replay = Replay(ChangeReader(repository, History(), rules), judge)

    @property
    def history(self) -> History:
        """The traced lines. It is empty until `trace_to` is called."""
        return self._replay.reader.history

    def move_to(self, commit: str) -> None:
        """Bring the timeline to the commit, forwards or backwards."""
        if not self.timeline:
            self.timeline = self._store.nearest_timeline(commit)
            self.timeline.judge = self
        elif self.timeline.head != commit:
            self.timeline.rewind(self._store.shared_changes(self.timeline, commit)[0])
        if self.timeline.head != commit:
            changes = walk_changes(self.repository, commit, self.timeline.head)
            listed = zip(changes, self._listings(changes), strict=True)
            for change, patches in progress(listed, "Reading the history", len(changes)):
                self._add(change, patches)

    def trace_to(self, commit: str) -> None:
        """Follow every line up to the commit. Going back means starting from an earlier state."""
        if self.history.head == commit:
            return
        start = self._store.nearest_history(commit, self.history)
        self._replay = Replay(ChangeReader(self.repository, start, self.rules), self._judge)
        changes = walk_changes(self.repository, commit, start.head, mailmap_at=commit)
        for _ in progress(self._replay.changes(changes), "Tracing lines", len(changes)):
            self.timeline.is_saved = False

    def step_over(self, change: Change, patches: list[Patch]) -> None:
        """Move to a change that builds on the current commit, using patches that are at hand."""
        if not (change.joins or (change.depth and change.merged)):
            self._add(replace(change, depth=0), patches)
        if self.history.head and not (change.joins or change.depth):
            self._replay.add(self._replay.read(change, patches))

    def read(self, change: Change, patches: list[Patch]) -> TracedChange:
        """Read a change that builds on the current commit, without moving."""
        traced, history = self._replay.reader.read_proposed(change, patches), self.history
        if history.head not in (None, self.timeline.head):
            # On a side branch, the lines were traced on the main line. Hide what came later there.
            known = set(self.timeline.commits)
            for place, file in enumerate(traced.files):
                if file:
                    made_in = {at: history.commits[history.edits.change[at]] for at in file.edits}
                    earlier = [at for at, commit in made_in.items() if commit in known]
                    traced.files[place] = replace(file, edits=earlier)
        return traced

    def read_earlier(self, changes: Sequence[Change]) -> Iterator[TracedChange]:
        """Read any changes of the past. The origins of their lines stay unknown."""
        reader = _RememberingReader(self.repository, History(), self.rules)
        pairs = [(change.commit, change.parent) for change in changes]
        patches = stream_patches(self.repository, pairs, SOURCE_GLOBS)
        for traced in map(reader.read, changes, reader.with_files_ahead(patches)):
            reader.marks.update(
                (edit.patch.blob, edit.marks) for edit in traced.edits if edit.stays
            )
            yield traced

    def save(self) -> None:
        self._store.save(self.timeline, self.history)

    def by_messages(self, changes: Sequence[Sequence[str]]) -> list[bool | None]:
        verdicts: list[bool | None] = []
        for change in self._with_messages(changes):
            may_be_fix = self._judge(change, SMALL_TESTED_EDIT).is_fix
            lines_decide = may_be_fix and not self._judge(change, NO_CODE).is_fix
            verdicts.append(None if lines_decide else may_be_fix)
        return verdicts

    def by_lines(self, changes: Sequence[Sequence[str]]) -> list[bool]:
        read = self._with_messages(changes)
        shapes = in_halves(self._read_shapes, read, MANY_CHANGES)
        return [self._judge(*each).is_fix for each in zip(read, shapes, strict=True)]

    def _read_shapes(self, changes: Sequence[Change]) -> list[DiffShape]:
        return [traced.shape for traced in self.read_earlier(changes)]

    def _with_messages(self, changes: Sequence[Sequence[str]]) -> list[Change]:
        """The changes with all that a verdict depends on, and so with no time and no author."""
        commits = list(chain.from_iterable(changes))
        read = dict(zip(commits, read_messages(self.repository.blobs, commits), strict=True))
        found = []
        for commit, *inside in changes:
            parent, message = read[commit]
            merged = tuple(MergedCommit(inner, read[inner][1]) for inner in inside)
            found.append(Change(commit, 0, "", message, merged, parent))
        return found

    def _add(self, change: Change, patches: Sequence[Patch]) -> None:
        """Few changes are ever asked about, so the verdict on one with source files can wait."""
        is_fix = not change.joins and (None if patches else self._judge(change, NO_CODE).is_fix)
        self.timeline.add(change, patches, is_fix)

    def _listings(self, changes: Sequence[Change]) -> Iterator[list[Patch]]:
        """The files of each change, from several git processes at once.

        A merge that joins a branch gets none, because the branch's own changes list them.
        """
        pairs = [
            (change.commit, change.commit if change.joins else change.parent) for change in changes
        ]
        size = max(_CHANGES_PER_TASK, len(pairs) // (4 * (os.cpu_count() or 1)))

        def read(start: int) -> list[list[Patch]]:
            return read_listings(self.repository, pairs[start : start + size])

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            yield from chain.from_iterable(pool.map(read, range(0, len(pairs), size)))
