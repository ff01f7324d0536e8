"""SZZ: which earlier edits wrote the lines that a fix had to change.

A file's suspects are the origins of the code that the fix removes and of the code line above each
insertion, if they are older than the bug report. Where the fix mostly puts back deleted lines, they
are the edits that deleted them. Each file votes for its latest suspect. The change
with the most votes is blamed, and so is any with two, in every file where it is a suspect. A revert
blames the change that it names.
"""

import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, pairwise

from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import FileState, History
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.lines.marks import IS_CODE, ORIGIN_SHIFT, UNKNOWN

SWEEP_FILES = 100
IMPORT_FILES = 50
_MIN_DELETED_LENGTH = 8  # shorter lines come back by chance
_REMEMBERED_DELETIONS = 200  # lines of each file
_RESTORED_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class Link:
    """The edit `fix` repairs what the edit `inducing` wrote."""

    fix: int
    inducing: int


Blame = Callable[[History, TracedChange, Verdict], list[Link]]


def is_discounted(shape: DiffShape, is_root: bool) -> bool:
    """Whether a change is too large to blame: the first commit, a sweep or an import."""
    return is_root or shape.code_files >= SWEEP_FILES or shape.new_files >= IMPORT_FILES


def blame_latest(history: History, traced: TracedChange, verdict: Verdict) -> list[Link]:
    if reverted := _blame_reverted(history, traced, verdict.reverts):
        return reverted
    change_of, dates = history.edits.change, history.changes.date
    edits = zip(traced.edits, traced.files, strict=True)
    suspects = {}
    for edit_id, (edit, file) in enumerate(edits, len(change_of)):
        suspects[edit_id] = [
            suspect
            for suspect in _suspects(edit, file)
            if verdict.reported_at is None or dates[change_of[suspect]] <= verdict.reported_at
        ]
    votes = Counter(change_of[max(in_file)] for in_file in suspects.values() if in_file)
    winner = max(votes, key=lambda change: (votes[change], change), default=None)
    blamed = {change for change, count in votes.items() if count > 1 or change == winner}
    return [
        Link(edit_id, max(guilty))
        for edit_id, in_file in suspects.items()
        if (guilty := [suspect for suspect in in_file if change_of[suspect] in blamed])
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


def note_deletions(file: FileState, edit: FileEdit, edit_id: int) -> None:
    """Remember, by their hashes, the lines that the edit took away."""
    for _, key in edit.removed[:_REMEMBERED_DELETIONS]:
        if len(key) >= _MIN_DELETED_LENGTH:
            line = zlib.crc32(key)
            file.gone.pop(line, None)  # so that it counts as the newest
            file.gone[line] = edit_id
    for line in list(islice(file.gone, max(0, len(file.gone) - _REMEMBERED_DELETIONS))):
        del file.gone[line]


def _suspects(edit: FileEdit, file: FileState | None) -> set[int]:
    if file and file.gone:
        keys = [
            key
            for _, key in edit.written[:_REMEMBERED_DELETIONS]
            if len(key) >= _MIN_DELETED_LENGTH
        ]
        restored = [file.gone[line] for line in map(zlib.crc32, keys) if line in file.gone]
        if restored and len(restored) >= _RESTORED_SHARE * len(keys):
            return {Counter(restored).most_common(1)[0][0]}
    if edit.patch.blob and edit.patch.old_blob:
        return removed_origins(edit) | _origins_above_insertions(edit)
    return set()


def _origins_above_insertions(edit: FileEdit) -> set[int]:
    origins = set()
    for searched, below in pairwise([0, *edit.insertions]):
        above = (edit.old_marks[line] for line in range(below - 1, searched - 1, -1))
        if (mark := next((mark for mark in above if mark & IS_CODE), None)) is not None:
            origins.add(mark >> ORIGIN_SHIFT)
    return origins - {UNKNOWN}
