"""Carries a history's state forward, one change at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.git.commits import Walk
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.records import Change
from faultcast.mining.history.reading import ChangeReader, TracedChange
from faultcast.mining.history.state import EVERYWHERE, NEVER, FileState, History
from faultcast.mining.history.szz import Blame, Link, blame_latest, is_discounted
from faultcast.mining.languages.registry import SOURCE_GLOBS

Judge = Callable[[Change, DiffShape], Verdict]


@dataclass
class Replay:
    reader: ChangeReader
    judge: Judge
    blame: Blame = blame_latest
    verdicts: list[Verdict] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    def changes(self, walk: Walk) -> Iterator[TracedChange]:
        """Yield each change while the history still stands just before it, then add it."""
        commits = [change.commit for change in walk.changes]
        patches = stream_patches(self.reader.repository, walk.parent, commits, SOURCE_GLOBS)
        for change, change_patches in zip(walk.changes, patches, strict=True):
            traced = self.reader.read(change, change_patches)
            yield traced
            self._add(traced)

    def _add(self, traced: TracedChange) -> None:
        history, shape = self.reader.history, traced.shape
        number = len(history.commits)
        verdict = self.judge(traced.change, shape)
        discounted = is_discounted(shape, is_root=number == 0)
        self.verdicts.append(verdict)
        if verdict.is_fix and not discounted:
            for link in self.blame(history, traced, verdict):
                self.links.append(link)
                excused = history.changes.discounted[history.edits.change[link.inducing]]
                if not excused and history.edits.fixed_by[link.inducing] == NEVER:
                    history.edits.fixed_by[link.inducing] = number
                    path = history.files[history.edits.file[link.inducing]].path
                    _count(history, path, traced, blamed=1)
        history.clock = traced.clock
        history.commits.append(traced.change.commit)
        changes = history.changes
        changes.date.append(traced.change.time)
        changes.time.append(traced.clock.elapsed)
        changes.author.append(
            history.authors.setdefault(traced.change.author, len(history.authors))
        )
        changes.is_fix.append(verdict.is_fix)
        changes.discounted.append(discounted)
        changes.first_edit.append(len(history.edits.change))
        _add_edits(history, traced, number)
        for edit in traced.edits:
            if edit.changes_code and not discounted:
                _count(history, edit.patch.path, traced, changes=1, fixes=verdict.is_fix)


def _count(history: History, path: str, traced: TracedChange, **counts: int) -> None:
    for folder in (path.rpartition("/")[0], EVERYWHERE):
        history.folders[folder] = history.activity(folder).at(traced.clock.elapsed, **counts)


def _add_edits(history: History, traced: TracedChange, change: int) -> None:
    edits = history.edits
    for edit, known in zip(traced.edits, traced.files, strict=True):
        file = known or FileState(len(history.files), edit.patch.path)
        if known is None:
            history.files.append(file)
        file.edits.append(len(edits.change))
        edits.change.append(change)
        edits.file.append(file.number)
        edits.added.append(edit.lines_added)
        edits.deleted.append(edit.lines_deleted)
        edits.changes_code.append(edit.changes_code)
        edits.fixed_by.append(NEVER)
        file.exists = edit.patch.blob is not None
        if edit.patch.blob is not None:
            if history.by_path.get(file.path) == file.number:
                del history.by_path[file.path]
            file.path, file.blob, file.marks = edit.patch.path, edit.patch.blob, edit.marks
            history.by_path[file.path] = file.number
