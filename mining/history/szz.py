"""SZZ: links a fix to the earlier edits that caused its defect.

A fix that reverts or names its cause is believed. For any other, the likeliest suspect is blamed.
"""

from collections import defaultdict
from collections.abc import Callable
from enum import StrEnum

from msgspec import Struct

from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import History
from faultcast.mining.history.suspects import chances, clue_table, find_suspects
from faultcast.mining.lines.edits import CodeLine, FileEdit
from faultcast.mining.lines.marks import UNKNOWN, with_origin_of
from faultcast.mining.support.sequences import shared_start

SWEEP_FILES = 100
IMPORT_FILES = 50
LEAST_CHANCE = 0.2  # below this, no suspect is blamed
LIKELY_CHANCE = 0.5  # from here on, a guess is worth showing


class Known(StrEnum):
    """How a link is known."""

    REVERT = "revert"  # the fix reverts the inducing change
    NAMED = "named"  # the fix's author names it as the cause
    LIKELY = "likely"  # a guess from the lines that is probably right
    GUESS = "guess"  # any other guess from the lines


class Link(Struct, frozen=True):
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


def blame_likeliest(history: History, traced: TracedChange, verdict: Verdict) -> list[Link]:
    """Blame one change, in each file where it is a suspect. It must be older than the report."""
    dates, reported_at = history.changes.date, verdict.reported_at
    suspects = {
        change: suspect
        for change, suspect in find_suspects(history, traced).items()
        if reported_at is None or dates[change] <= reported_at
    }
    estimates = chances(clue_table(history, traced, suspects))
    if estimates.max(initial=0) < LEAST_CHANCE:
        return []
    known = Known.LIKELY if estimates.max() >= LIKELY_CHANCE else Known.GUESS
    edits = list(suspects.values())[estimates.argmax()].edits
    return [Link(len(history.edits.change) + at, edit_id, known) for at, edit_id in edits.items()]


def blame_all_removed(history: History, traced: TracedChange, verdict: Verdict) -> list[Link]:
    """Plain SZZ, as a second opinion: every change that wrote a removed line is blamed."""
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
        return shared_start(path.split("/"), largest.patch.path.split("/")), table.added[edit_id]

    return [Link(len(table.change) + place, max(earlier, key=nearness), known)]


def see_through_indentation(edit: FileEdit) -> None:
    """Where indentation is code, as in Python, a line that only moves sideways keeps its origin."""
    old_lines: defaultdict[bytes, list[CodeLine]] = defaultdict(list)
    for removed in reversed(edit.removed):
        old_lines[removed.key.lstrip(b"\t")].append(removed)
    for line, key in edit.written if old_lines else ():
        if (same := old_lines.get(key.lstrip(b"\t"))) and (old := same.pop()).key != key:
            edit.marks[line] = with_origin_of(edit.marks[line], edit.old_marks[old.line])
