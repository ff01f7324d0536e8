"""SZZ: which earlier touches wrote the lines that a fix had to change.

A file's suspects are the origins of the code that the fix removes and of the code line above each
insertion, if they are older than the bug report. Each file votes for its latest suspect. The change
with the most votes is blamed, and so is any with two, in every file where it is a suspect. A revert
blames the change that it names.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from mining.lines.edits import FileEdit
from mining.lines.marks import IS_CODE, ORIGIN_SHIFT, UNKNOWN
from mining.records import DiffShape, Verdict
from mining.steps import Step
from mining.summary import Summary

SWEEP_FILES = 100
IMPORT_FILES = 50


@dataclass(frozen=True, slots=True)
class Link:
    """The touch `fix` repairs what the touch `inducing` wrote."""

    fix: int
    inducing: int


Blame = Callable[[Summary, Step, Verdict], list[Link]]


def is_discounted(shape: DiffShape, is_root: bool) -> bool:
    """Such a change holds many lines and says little about where a defect came from."""
    return is_root or shape.code_files >= SWEEP_FILES or shape.new_files >= IMPORT_FILES


def blame_latest(summary: Summary, step: Step, verdict: Verdict) -> list[Link]:
    if reverted := _blame_reverted(summary, step, verdict.reverts):
        return reverted
    change_of, dates = summary.touches.change, summary.changes.date
    suspects = {
        touch: [
            suspect
            for suspect in removed_origins(edit) | _origins_above_insertions(edit)
            if verdict.reported_at is None or dates[change_of[suspect]] <= verdict.reported_at
        ]
        for touch, edit in _repaired_files(summary, step)
    }
    votes = Counter(change_of[max(own)] for own in suspects.values() if own)
    winner = max(votes, key=lambda change: (votes[change], change), default=None)
    blamed = {change for change, count in votes.items() if count > 1 or change == winner}
    return [
        Link(touch, max(guilty))
        for touch, own in suspects.items()
        if (guilty := [suspect for suspect in own if change_of[suspect] in blamed])
    ]


def blame_all_removed(summary: Summary, step: Step, verdict: Verdict) -> list[Link]:
    """Plain SZZ, as a check on the refinements above."""
    return [
        Link(touch, suspect)
        for touch, edit in enumerate(step.edits, len(summary.touches.change))
        for suspect in sorted(removed_origins(edit))
    ]


def removed_origins(edit: FileEdit) -> set[int]:
    return edit.removed_origins.keys() - {UNKNOWN}


def _blame_reverted(summary: Summary, step: Step, reverts: tuple[str, ...]) -> list[Link]:
    if not reverts:
        return []
    commits = summary.commits
    named = (at for at in reversed(range(len(commits))) if commits[at].startswith(reverts))
    undone = {
        summary.touches.file[touch]: touch
        for change in sorted(islice(named, len(reverts)))
        for touch in summary.touches_of(change)
        if summary.touches.changes_code[touch]
    }
    return [
        Link(touch, undone[file.number])
        for touch, file in enumerate(step.files, len(summary.touches.change))
        if file and file.number in undone
    ]


def _repaired_files(summary: Summary, step: Step) -> Iterator[tuple[int, FileEdit]]:
    for touch, edit in enumerate(step.edits, len(summary.touches.change)):
        if edit.patch.blob and edit.patch.old_blob:
            yield touch, edit


def _origins_above_insertions(edit: FileEdit) -> set[int]:
    origins = set()
    for searched, below in pairwise([0, *edit.insertions]):
        above = (edit.old_marks[line] for line in range(below - 1, searched - 1, -1))
        if (mark := next((mark for mark in above if mark & IS_CODE), None)) is not None:
            origins.add(mark >> ORIGIN_SHIFT)
    return origins - {UNKNOWN}
