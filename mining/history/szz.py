"""SZZ: which earlier edits wrote the lines that a fix had to change.

A file's suspects are the origins of the code that the fix removes and of the code line above each
insertion, if they are older than the bug report. Where the fix mostly puts back deleted lines, they
are the edits that deleted them. Each file votes for its latest suspect. The change
with the most votes is blamed, and so is any with two, in every file where it is a suspect. A revert
blames the change that it names.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice, pairwise, starmap, takewhile
from operator import eq

from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import FileState, History
from faultcast.mining.lines.edits import CodeLine, FileEdit
from faultcast.mining.lines.marks import IS_CODE, ORIGIN_SHIFT, UNKNOWN, with_origin_of

SWEEP_FILES = 100
IMPORT_FILES = 50
_MIN_DELETED_LENGTH = 8  # shorter lines come back by chance
_REMEMBERED_DELETIONS = 200  # lines of each file
_RESTORED_SHARE = 0.5


class Known(StrEnum):
    """How a link is known."""

    REVERT = "revert"  # the fix reverts the inducing change
    NAMED = "named"  # the fix's author names it as the cause
    LIKELY = "likely"  # a guess from the lines that is probably right
    GUESS = "guess"  # any other guess from the lines


@dataclass(frozen=True, slots=True)
class Link:
    """The edit `fix` repairs what the edit `inducing` wrote."""

    fix: int
    inducing: int
    known: Known = Known.GUESS

    @property
    def is_stated(self) -> bool:
        return self.known in (Known.REVERT, Known.NAMED)


Blame = Callable[[History, TracedChange, Verdict], list[Link]]


def is_discounted(shape: DiffShape, is_root: bool) -> bool:
    """Whether a change is too large to blame: the first commit, a sweep or an import."""
    return is_root or shape.code_files >= SWEEP_FILES or shape.new_files >= IMPORT_FILES


def blame_latest(history: History, traced: TracedChange, verdict: Verdict) -> list[Link]:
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


def link_to_change(history: History, traced: TracedChange, change: int, known: Known) -> list[Link]:
    """Link a fix to a change that it names, in each file that both edit.

    If they share no file, the fix's largest edit is linked to the change's nearest file.
    """
    table = history.edits
    earlier = [edit_id for edit_id in history.edits_of(change) if table.is_work[edit_id]]
    earlier = [edit_id for edit_id in earlier if table.changes_code[edit_id]] or earlier
    by_file = {table.file[edit_id]: edit_id for edit_id in earlier}
    shared = [
        Link(edit_id, by_file[file.number], known)
        for edit_id, file in enumerate(traced.files, len(table.change))
        if file and file.number in by_file
    ]
    if shared or not (earlier and traced.edits):
        return shared
    place, largest = max(
        enumerate(traced.edits), key=lambda pair: len(pair[1].written) + len(pair[1].removed)
    )

    def nearness(edit_id: int) -> tuple[int, int]:
        path = history.files[table.file[edit_id]].path
        pairs = zip(path.split("/"), largest.patch.path.split("/"), strict=False)
        return len(list(takewhile(bool, starmap(eq, pairs)))), table.added[edit_id]

    return [Link(len(table.change) + place, max(earlier, key=nearness), known)]


def see_through_indentation(edit: FileEdit) -> None:
    """Where indentation is code, as in Python, a line that only moves sideways keeps its origin."""
    old_lines: defaultdict[bytes, list[CodeLine]] = defaultdict(list)
    for removed in reversed(edit.removed):
        old_lines[removed.key.lstrip(b"\t")].append(removed)
    for line, key in edit.written if old_lines else ():
        if (same := old_lines.get(key.lstrip(b"\t"))) and (old := same.pop()).key != key:
            edit.marks[line] = with_origin_of(edit.marks[line], edit.old_marks[old.line])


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
