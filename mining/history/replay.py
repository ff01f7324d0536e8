"""Carries a history's state forward, one change at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.records import Change
from faultcast.mining.history.reading import ChangeReader, TracedChange
from faultcast.mining.history.side_branches import SideBranches
from faultcast.mining.history.state import EVERYWHERE, NEVER, FileState, History
from faultcast.mining.history.szz import Blame, Link, blame_latest, is_discounted, note_deletions
from faultcast.syntax.languages.registry import SOURCE_GLOBS

Judge = Callable[[Change, DiffShape], Verdict]


@dataclass
class Replay:
    reader: ChangeReader
    judge: Judge
    blame: Blame = blame_latest
    verdicts: list[Verdict] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    def changes(self, changes: Sequence[Change]) -> Iterator[TracedChange]:
        """Yield each change while the history still stands just before it, then add it."""
        pairs = [(change.commit, change.parent) for change in changes]
        patches = stream_patches(self.reader.repository, pairs, SOURCE_GLOBS)
        for change, its_patches in zip(changes, patches, strict=True):
            traced = self.read(change, its_patches)
            yield traced
            self.add(traced)

    def read(self, change: Change, patches: list[Patch]) -> TracedChange:
        """Read a change and judge it. `add` must follow."""
        traced = (self._sides.join if change.joins else self.reader.read)(change, patches)
        self.verdicts.append(Verdict(False) if change.joins else self.judge(change, traced.shape))
        return traced

    def add(self, traced: TracedChange) -> None:
        history, change = self.reader.history, traced.change
        number = len(history.commits)
        verdict = self.verdicts[-1]
        discounted = change.joins or is_discounted(traced.shape, is_root=change.parent is None)
        if verdict.is_fix and not discounted:
            self._blame(traced, verdict)
        history.clock = traced.clock
        history.commits.append(change.commit)
        changes = history.changes
        changes.date.append(change.time)
        changes.time.append(traced.clock.elapsed)
        changes.author.append(history.authors.setdefault(change.author, len(history.authors)))
        changes.is_fix.append(verdict.is_fix)
        changes.discounted.append(discounted)
        changes.first_edit.append(len(history.edits.change))
        self._add_edits(traced, number, discounted)
        for edit in traced.edits:
            if edit.changes_code and not discounted:
                _count(history, edit.patch.path, traced, changes=1, fixes=verdict.is_fix)

    @cached_property
    def _sides(self) -> SideBranches:
        return SideBranches(self.reader)

    def _blame(self, traced: TracedChange, verdict: Verdict) -> None:
        history = self.reader.history
        if verdict.reverts:
            holders = (self._change_holding(commit, traced.change) for commit in verdict.reverts)
            verdict = replace(verdict, reverts=tuple(filter(None, holders)))
        for link in self.blame(history, traced, verdict):
            self.links.append(link)
            excused = history.changes.discounted[history.edits.change[link.inducing]]
            if not excused and history.edits.fixed_by[link.inducing] == NEVER:
                history.edits.fixed_by[link.inducing] = len(history.commits)
                file = history.files[history.edits.file[link.inducing]]
                _count(history, file.path, traced, blamed=1)

    def _change_holding(self, commit: str, revert: Change) -> str | None:
        """The change that contains the commit, which may lie inside a merged pull request."""
        commits = self.reader.history.commits
        if found := next((known for known in reversed(commits) if known.startswith(commit)), None):
            return found
        later = set(self.reader.repository.descendants(commit, revert.parent or revert.commit))
        return next((known for known in commits if known in later), None)

    def _add_edits(self, traced: TracedChange, change: int, discounted: bool) -> None:
        history, edits = self.reader.history, self.reader.history.edits
        is_work = not traced.change.joins
        for edit, known in zip(traced.edits, traced.files, strict=True):
            file = known or FileState(len(history.files), edit.patch.path)
            if known is None:
                history.files.append(file)
            # The line that a branch will join may have another file of this name.
            for altered in filter(None, (history.file_at(edit.patch.path), file)):
                self._sides.keep(altered, traced.change.depth)
            if is_work:
                file.edits.append(len(edits.change))
            if edit.removed and not discounted:
                note_deletions(file, edit, len(edits.change))
            edits.change.append(change)
            edits.file.append(file.number)
            edits.added.append(edit.lines_added)
            edits.deleted.append(edit.lines_deleted)
            edits.changes_code.append(edit.changes_code)
            edits.fixed_by.append(NEVER)
            edits.is_work.append(is_work)
            file.exists = edit.stays
            if edit.stays and edit.patch.blob:
                file.path, file.blob, file.marks = edit.patch.path, edit.patch.blob, edit.marks
            history.by_path[file.path] = file.number


def _count(history: History, path: str, traced: TracedChange, **counts: int) -> None:
    for folder in (path.rpartition("/")[0], EVERYWHERE):
        history.folders[folder] = history.activity(folder).at(traced.clock.elapsed, **counts)
