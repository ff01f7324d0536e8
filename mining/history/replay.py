"""Carries a history's state forward, one change at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import replace

from faultcast.mining.fixes.causes import RELEASE_MARK
from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.records import Change
from faultcast.mining.history.named_changes import NamedChanges
from faultcast.mining.history.reading import ChangeReader, TracedChange
from faultcast.mining.history.side_branches import SideBranches
from faultcast.mining.history.state import EVERYWHERE, NEVER, FileState, History
from faultcast.mining.history.suspects import note_deletions
from faultcast.mining.history.szz import (
    Blame,
    Known,
    Link,
    blame_likeliest,
    is_discounted,
    link_to_change,
    see_through_indentation,
)
from faultcast.syntax.languages.registry import SOURCE_GLOBS

Judge = Callable[[Change, DiffShape], Verdict]
_MAX_NAMED = 20  # changes that one fix can name


class Replay(Struct, dict=True):
    reader: ChangeReader
    judge: Judge
    blame: Blame = blame_likeliest
    verdicts: list[Verdict] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    def changes(self, changes: Sequence[Change]) -> Iterator[TracedChange]:
        """Yield each change while the history still stands just before it, then add it."""
        pairs = [(change.commit, change.parent) for change in changes]
        patches = stream_patches(self.reader.repository, pairs, SOURCE_GLOBS)
        for change, its_patches in zip(changes, patches, strict=True):
            traced = self.read(change, its_patches)
            if self.verdicts[-1].is_fix:  # SZZ will read the old files.
                self.reader.repository.blobs.expect(traced.old_blobs)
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
        if verdict.is_fix:
            self._record(
                traced, self._stated_links(traced, verdict) or self._guess(traced, verdict)
            )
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

    @cached_property
    def _named(self) -> NamedChanges:
        return NamedChanges(self.reader.repository, self.reader.history.commits)

    def _stated_links(self, traced: TracedChange, verdict: Verdict) -> list[Link]:
        """The links to the changes that the fix reverts or names as its cause."""
        known = Known.REVERT if verdict.reverts else Known.NAMED
        names = [name for name in verdict.reverts or verdict.causes if name[0] != RELEASE_MARK]
        changes = {self._named.change_named(name, traced.change) for name in names[:_MAX_NAMED]}
        return [
            link
            for change in sorted(change for change in changes if change is not None)
            for link in link_to_change(self.reader.history, traced, change, known)
        ]

    def _guess(self, traced: TracedChange, verdict: Verdict) -> list[Link]:
        """SZZ's links. A release that is named as the first bad one rules out later changes."""
        if is_discounted(traced.shape, is_root=traced.change.parent is None):
            return []
        releases = [name[1:] for name in verdict.causes if name[0] == RELEASE_MARK]
        dates = [self._named.release_date(number, traced.change) for number in releases]
        if any(dates):
            verdict = replace(verdict, reported_at=max(filter(None, dates)))
        return self.blame(self.reader.history, traced, verdict)

    def _record(self, traced: TracedChange, links: list[Link]) -> None:
        history = self.reader.history
        for link in links:
            self.links.append(link)
            excused = history.changes.discounted[history.edits.change[link.inducing]]
            if not excused and history.edits.fixed_by[link.inducing] == NEVER:
                history.edits.fixed_by[link.inducing] = len(history.commits)
                file = history.files[history.edits.file[link.inducing]]
                _count(history, file.path, traced, blamed=1)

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
            if self.reader.rules.see_through:
                see_through_indentation(edit)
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
