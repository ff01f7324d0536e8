"""Estimates which earlier change caused the defect that a fix repairs, from the fix's lines.

The suspects are the changes that wrote the code at and around the fix, or deleted code that it puts
back. Each has a few clues, and a weighted sum of those gives its chance (a conditional logit). The
weights are fitted on causes that fixes' authors named: `python -m benchmarks.causes`.
"""

import re
import zlib
from bisect import bisect_right
from collections import Counter, defaultdict
from math import log1p
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field

from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import FileState, History
from faultcast.mining.lines.edits import CodeLine, FileEdit
from faultcast.mining.lines.marks import IS_CODE, ORIGIN_SHIFT, UNKNOWN
from faultcast.mining.support.times import DAY

_NEAR_LINES = 40
_MAX_PLACES = 60  # in one file of a fix
_MAX_FUNCTION_LINES = 400
_MIN_DELETED_LENGTH = 8  # shorter lines come back by chance
_REMEMBERED_DELETIONS = 200  # lines of each file
_IMPORT_LIST = re.compile(rb"\n(?:from \S+ import|import|(?:pub )?use)\b[^\n({]*[({][^)}]*")


class Clues(NamedTuple):
    removed: float  # the share of the code that the fix removes which the suspect wrote
    nearness: float  # 1 where it wrote a line at the fix, falling with the distance
    in_function: float  # the log of its lines in the functions that the fix edits
    restored: float  # the share of the fix's new code which it had deleted
    shared_files: float  # the share of the fix's files that it changed
    newer_suspects: float  # this and the next three are logs
    age_days: float
    files: float
    lines_added: float
    constant: float = 1.0  # against the chance that no suspect is the cause


WEIGHTS = Clues(0.99, 3.67, 0.3, 0.95, 1.07, -0.65, -0.37, -0.28, 0.1, -2.09)


class SzzSuspect(Struct):
    edits: dict[int, int] = field(default_factory=dict)  # its edit, by the place of the fix's file
    removed: int = 0
    nearness: float = 0.0
    in_function: int = 0
    restored: float = 0.0


def find_suspects(history: History, fix: TracedChange) -> dict[int, SzzSuspect]:
    """The suspects of a fix, by the number of their change."""
    suspects: defaultdict[int, SzzSuspect] = defaultdict(SzzSuspect)

    def suspect(place: int, edit_id: int) -> SzzSuspect:
        found = suspects[history.edits.change[edit_id]]
        found.edits.setdefault(place, edit_id)
        return found

    for place, (edit, file) in enumerate(zip(fix.edits, fix.files, strict=True)):
        if not (file and edit.changes_code):
            continue
        written = _long_lines(edit.written)
        for edit_id in (file.gone[line] for line in written if line in file.gone):
            suspect(place, edit_id).restored += 1 / len(written)
        if not (edit.patch.old_blob and edit.patch.blob):
            continue
        imports = _import_lines(edit)
        origins = [
            mark >> ORIGIN_SHIFT if mark & IS_CODE and line not in imports else UNKNOWN
            for line, mark in enumerate(edit.old_marks)
        ]
        removed = [line for line, _ in edit.removed]
        for edit_id, lines in _count_known(origins, _at_fault(edit, origins)).items():
            suspect(place, edit_id).removed += lines
        # An insertion lies between two lines, and the one above it counts as its place.
        changed = {*removed, *(max(0, line - 1) for line in edit.insertions)}
        places = sorted(changed - imports)[:_MAX_PLACES]
        for edit_id, distance in _distances(origins, places).items():
            found = suspect(place, edit_id)
            found.nearness = max(found.nearness, 1 / (1 + distance / 3))
        for edit_id, lines in _count_known(origins, _function_lines(edit, places)).items():
            suspect(place, edit_id).in_function += lines
    return suspects


def clue_table(history: History, fix: TracedChange, suspects: dict[int, SzzSuspect]) -> np.ndarray:
    """A row of clues for each suspect, in the order of the dictionary."""
    removed = max(1, sum(len(edit.removed) for edit in fix.edits))
    files, oldest_first, rows = fix.changed_files, sorted(suspects), []
    for change, suspect in suspects.items():
        edits = history.edits_of(change)
        own = slice(edits.start, edits.stop)
        rows.append(
            Clues(
                suspect.removed / removed,
                # Whoever deleted what the fix puts back was at the same place, but left no line.
                max(suspect.nearness, min(1, suspect.restored)),
                log1p(suspect.in_function),
                min(1, suspect.restored),
                len(files.intersection(history.edits.file[own])) / len(files),
                log1p(len(suspects) - bisect_right(oldest_first, change)),
                log1p(max(0, fix.clock.elapsed - history.changes.time[change]) / DAY),
                log1p(len(edits)),
                log1p(sum(history.edits.added[own])),
            )
        )
    return np.array(rows).reshape(-1, len(Clues._fields))


def chances(clues: np.ndarray, weights: Clues = WEIGHTS) -> np.ndarray:
    """Each suspect's chance of being the cause. The rest is the chance that none is."""
    odds = np.exp(clues @ np.array(weights))
    return np.asarray(odds / (1 + odds.sum()))


def note_deletions(file: FileState, edit: FileEdit, edit_id: int) -> None:
    """Remember, by their hashes, the latest lines that were taken out of the file."""
    for line in _long_lines(edit.removed):
        file.gone.pop(line, None)  # so that it counts as the newest
        file.gone[line] = edit_id
    for line in list(file.gone)[:-_REMEMBERED_DELETIONS]:
        del file.gone[line]


def _long_lines(lines: list[CodeLine]) -> list[int]:
    """The hashes of the lines that are long enough to be recognised."""
    keys = (key for _, key in lines[:_REMEMBERED_DELETIONS])
    return [zlib.crc32(key) for key in keys if len(key) >= _MIN_DELETED_LENGTH]


def _at_fault(edit: FileEdit, origins: list[int]) -> list[int]:
    """The removed lines. If they only change places, the newest line among them set the order."""
    removed = [line for line, _ in edit.removed]
    if not removed or sorted(key for _, key in edit.removed) != sorted(
        key for _, key in edit.written
    ):
        return removed
    ends = [*removed, *(line + 1 for line in removed), *edit.insertions]
    return [max(range(min(ends), max(ends)), key=origins.__getitem__)] * len(removed)


def _count_known(origins: list[int], lines: list[int]) -> Counter[int]:
    return Counter(origins[line] for line in lines if origins[line] != UNKNOWN)


def _distances(origins: list[int], places: list[int]) -> dict[int, int]:
    """For each edit that wrote code near the places, how many code lines lie in between."""
    found: dict[int, int] = {}
    for place in places:
        above = origins[max(0, place - _NEAR_LINES) : place + 1][::-1]
        for side, first in ((above, 0), (origins[place + 1 : place + _NEAR_LINES], 1)):
            code = (origin for origin in side if origin != UNKNOWN)
            for distance, origin in enumerate(code, first):
                found[origin] = min(distance, found.get(origin, distance))
    return found


def _function_lines(edit: FileEdit, places: list[int]) -> list[int]:
    """The old lines of the functions that hold the places. Each ends where the next one starts."""
    lines, count = edit.before.lines, len(edit.old_marks)

    def first_header(among: range) -> int | None:
        return next((at for at in among if edit.language.function_start.match(lines[at])), None)

    found: list[int] = []
    searched = 0  # The lines above this one are dealt with.
    for place in places:
        start = first_header(range(place, searched - 1, -1))
        searched = max(searched, place + 1)
        if start is not None:
            searched = first_header(range(searched, count)) or count
            found += range(start, searched)[:_MAX_FUNCTION_LINES]
    return found


def _import_lines(edit: FileEdit) -> set[int]:
    """The old lines of imports that list names in brackets, which the lexers take for code."""
    text, lines = b"\n" + edit.before.text, set[int]()
    for found in _IMPORT_LIST.finditer(text):
        first = text.count(b"\n", 0, found.start())
        lines.update(range(first, first + found[0].count(b"\n")))
    return lines
