"""SZZ: which earlier touches wrote the lines that a fix had to change.

The suspects are the origins of the code that the fix removes. Where it only adds code to a file,
they are the origins of the code line above each insertion. Of a file's suspects that are older
than the bug report, the most recent is blamed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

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
    links = []
    for touch, edit in _repaired_files(summary, step):
        suspects = [
            suspect
            for suspect in removed_origins(edit) or _origins_above_insertions(edit)
            if verdict.reported_at is None
            or summary.changes.date[summary.touches.change[suspect]] <= verdict.reported_at
        ]
        if suspects:
            links.append(Link(touch, max(suspects)))
    return links


def blame_all_removed(summary: Summary, step: Step, verdict: Verdict) -> list[Link]:
    """Plain SZZ, as a check on the refinements above."""
    return [
        Link(touch, suspect)
        for touch, edit in enumerate(step.edits, len(summary.touches.change))
        for suspect in sorted(removed_origins(edit))
    ]


def removed_origins(edit: FileEdit) -> set[int]:
    return {edit.old_marks[line] >> ORIGIN_SHIFT for line, _ in edit.removed} - {UNKNOWN}


def _repaired_files(summary: Summary, step: Step) -> Iterator[tuple[int, FileEdit]]:
    for touch, edit in enumerate(step.edits, len(summary.touches.change)):
        if edit.patch.blob and edit.patch.old_blob:
            yield touch, edit


def _origins_above_insertions(edit: FileEdit) -> set[int]:
    origins = set()
    for below in edit.insertions:
        above = (edit.old_marks[line] for line in range(below - 1, -1, -1))
        if (mark := next((mark for mark in above if mark & IS_CODE), None)) is not None:
            origins.add(mark >> ORIGIN_SHIFT)
    return origins - {UNKNOWN}
