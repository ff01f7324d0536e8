"""Carries a summary forward through the history, one change at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from mining.git.commits import Walk
from mining.git.patches import stream_patches
from mining.records import Change, DiffShape, Verdict
from mining.steps import Step, StepReader
from mining.summary import EVERYWHERE, NEVER, FileState, Summary
from mining.szz import Blame, Link, blame_latest, is_discounted

Judge = Callable[[Change, DiffShape], Verdict]


@dataclass
class Replay:
    reader: StepReader
    judge: Judge
    blame: Blame = blame_latest
    verdicts: list[Verdict] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    def steps(self, walk: Walk) -> Iterator[Step]:
        """Yield each change while the summary still stands just before it, then add it."""
        commits = [change.commit for change in walk.changes]
        patches = stream_patches(self.reader.repository, walk.parent, commits)
        for change, change_patches in zip(walk.changes, patches, strict=True):
            step = self.reader.read(change, change_patches)
            yield step
            self._add(step)

    def _add(self, step: Step) -> None:
        summary, shape = self.reader.summary, step.shape
        number = len(summary.commits)
        verdict = self.judge(step.change, shape)
        discounted = is_discounted(shape, is_root=number == 0)
        self.verdicts.append(verdict)
        if verdict.is_fix and not discounted:
            for link in self.blame(summary, step, verdict):
                self.links.append(link)
                excused = summary.changes.discounted[summary.touches.change[link.inducing]]
                if not excused and summary.touches.fixed_by[link.inducing] == NEVER:
                    summary.touches.fixed_by[link.inducing] = number
                    path = summary.files[summary.touches.file[link.inducing]].path
                    _count(summary, path, step, blamed=1)
        summary.clock = step.clock
        summary.commits.append(step.change.commit)
        changes = summary.changes
        changes.date.append(step.change.time)
        changes.time.append(step.clock.elapsed)
        changes.author.append(summary.authors.setdefault(step.change.author, len(summary.authors)))
        changes.is_fix.append(verdict.is_fix)
        changes.discounted.append(discounted)
        changes.first_touch.append(len(summary.touches.change))
        _add_touches(summary, step, number)
        for edit in step.edits:
            if edit.changes_code and not discounted:
                _count(summary, edit.patch.path, step, changes=1, fixes=verdict.is_fix)


def _count(summary: Summary, path: str, step: Step, **counts: int) -> None:
    for folder in (path.rpartition("/")[0], EVERYWHERE):
        summary.folders[folder] = summary.activity(folder).at(step.clock.elapsed, **counts)


def _add_touches(summary: Summary, step: Step, change: int) -> None:
    touches = summary.touches
    for edit, known in zip(step.edits, step.files, strict=True):
        file = known or FileState(len(summary.files), edit.patch.path)
        if known is None:
            summary.files.append(file)
        file.touches.append(len(touches.change))
        touches.change.append(change)
        touches.file.append(file.number)
        touches.added.append(edit.lines_added)
        touches.deleted.append(edit.lines_deleted)
        touches.changes_code.append(edit.changes_code)
        touches.fixed_by.append(NEVER)
        file.exists = edit.patch.blob is not None
        if edit.patch.blob is not None:
            if summary.by_path.get(file.path) == file.number:
                del summary.by_path[file.path]
            file.path, file.blob, file.marks = edit.patch.path, edit.patch.blob, edit.marks
            summary.by_path[file.path] = file.number
