"""SZZ: which earlier edits wrote the lines that a fix had to change.

A file's suspects are the origins of the code that the fix removes and of the code line above each
insertion, if they are older than the bug report. Each file votes for its latest suspect. The change
with the most votes is blamed, and so is any with two, in every file where it is a suspect. A revert
blames the change that it names.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import History
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.lines.marks import IS_CODE, ORIGIN_SHIFT, UNKNOWN

SWEEP_FILES = 100
IMPORT_FILES = 50


@dataclass(frozen=True, slots=True)
class Link:
    """The edit `fix` repairs what the edit `inducing` wrote."""

    fix: int
    inducing: int


Blame = Callable[[History, TracedChange, Verdict], list[Link]]


def is_discounted(shape: DiffShape, is_root: bool) -> bool:
    """Such a change holds many lines and says little about where a defect came from."""
    return is_root or shape.code_files >= SWEEP_FILES or shape.new_files >= IMPORT_FILES


def blame_latest(history: History, traced: TracedChange, verdict: Verdict) -> list[Link]:
    if reverted := _blame_reverted(history, traced, verdict.reverts):
        return reverted
    change_of, dates = history.edits.change, history.changes.date
    suspects = {
        edit_id: [
            suspect
            for suspect in removed_origins(edit) | _origins_above_insertions(edit)
            if verdict.reported_at is None or dates[change_of[suspect]] <= verdict.reported_at
        ]
        for edit_id, edit in _repaired_files(history, traced)
    }
    votes = Counter(change_of[max(own)] for own in suspects.values() if own)
    winner = max(votes, key=lambda change: (votes[change], change), default=None)
    blamed = {change for change, count in votes.items() if count > 1 or change == winner}
    return [
        Link(edit_id, max(guilty))
        for edit_id, own in suspects.items()
        if (guilty := [suspect for suspect in own if change_of[suspect] in blamed])
    ]


def blame_all_removed(history: History, traced: TracedChange, verdict: Verdict) -> list[Link]:
    """Plain SZZ, as a check on the refinements above."""
    return [
        Link(edit_id, suspect)
        for edit_id, edit in enumerate(traced.edits, len(history.edits.change))
        for suspect in sorted(removed_origins(edit))
    ]


def removed_origins(edit: FileEdit) -> set[int]:
    return edit.removed_origins.keys() - {UNKNOWN}


def _blame_reverted(history: History, traced: TracedChange, reverts: tuple[str, ...]) -> list[Link]:
    if not reverts:
        return []
    commits = history.commits
    named = (at for at in reversed(range(len(commits))) if commits[at].startswith(reverts))
    undone = {
        history.edits.file[edit_id]: edit_id
        for change in sorted(islice(named, len(reverts)))
        for edit_id in history.edits_of(change)
        if history.edits.changes_code[edit_id]
    }
    return [
        Link(edit_id, undone[file.number])
        for edit_id, file in enumerate(traced.files, len(history.edits.change))
        if file and file.number in undone
    ]


def _repaired_files(history: History, traced: TracedChange) -> Iterator[tuple[int, FileEdit]]:
    for edit_id, edit in enumerate(traced.edits, len(history.edits.change)):
        if edit.patch.blob and edit.patch.old_blob:
            yield edit_id, edit


def _origins_above_insertions(edit: FileEdit) -> set[int]:
    origins = set()
    for searched, below in pairwise([0, *edit.insertions]):
        above = (edit.old_marks[line] for line in range(below - 1, searched - 1, -1))
        if (mark := next((mark for mark in above if mark & IS_CODE), None)) is not None:
            origins.add(mark >> ORIGIN_SHIFT)
    return origins - {UNKNOWN}
