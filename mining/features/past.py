"""The past of a file, of its folder, and of the lines that a change replaces or adjoins."""

from collections import Counter
from typing import NamedTuple

from faultcast.mining.features.activity import NO_AGE
from faultcast.mining.history.state import EVERYWHERE, HALF_LIFE, NEVER, FileState, History
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.lines.marks import IS_CODE, ORIGIN_SHIFT, UNKNOWN
from faultcast.mining.support.times import DAY, YEAR

RECENT_EDITS = 60  # how far back in a file's past we look
NEARBY_LINES = 8
_PRIOR_EDITS = 10  # how many edits it takes for a file or folder to outweigh its surroundings
_USUAL_FIX_RATE, _USUAL_BLAME_RATE = 0.1, 0.05  # what a young repository's rates start from


class FileFeatures(NamedTuple):
    file_changes: int
    file_authors: int
    file_age_days: float
    days_since_change: float
    recent_changes: float
    recent_fixes: float
    fixes_last_year: int
    times_blamed: int
    # Rates are relative to the whole repository's, so that they carry over between projects.
    file_fix_rate: float
    file_blame_rate: float
    folder_changes: float
    folder_fix_rate: float
    folder_blame_rate: float
    repository_blame_rate: float


class LineFeatures(NamedTuple):
    replaced_age_days: float
    replaced_origins: int
    replaced_fix_lines: int
    replaced_blamed_lines: int
    nearby_age_days: float
    nearby_origins: int
    nearby_fix_lines: int
    nearby_blamed_lines: int


def counted_edits(history: History, file: FileState | None) -> list[int]:
    """The file's recent edits that changed code and were not part of a sweep."""
    edits, discounted = history.edits, history.changes.discounted
    recent = file.edits[-RECENT_EDITS:] if file else []
    return [
        edit_id
        for edit_id in recent
        if edits.changes_code[edit_id] and not discounted[edits.change[edit_id]]
    ]


def file_features(history: History, file: FileState | None, path: str, now: int) -> FileFeatures:
    edits, changes = history.edits, history.changes
    past = file.edits if file else []
    authors = set()
    recent_changes = recent_fixes = recent_blamed = 0.0
    fixes_last_year = times_blamed = 0
    for edit_id in counted_edits(history, file):
        change = edits.change[edit_id]
        age = now - changes.time[change]
        weight = 0.5 ** (age / HALF_LIFE)
        authors.add(changes.author[change])
        recent_changes += weight
        if changes.is_fix[change]:
            recent_fixes += weight
            fixes_last_year += age <= YEAR
        if (fix := edits.fixed_by[edit_id]) != NEVER:
            recent_blamed += 0.5 ** ((now - changes.time[fix]) / HALF_LIFE)
            times_blamed += 1
    everywhere = history.activity(EVERYWHERE).at(now)
    folder = history.activity(path.rpartition("/")[0]).at(now)
    fix_rate = _shrink(everywhere.fixes, everywhere.changes, _USUAL_FIX_RATE)
    blame_rate = _shrink(everywhere.blamed, everywhere.changes, _USUAL_BLAME_RATE)
    folder_fix_rate = _shrink(folder.fixes, folder.changes, fix_rate)
    folder_blame_rate = _shrink(folder.blamed, folder.changes, blame_rate)
    return FileFeatures(
        len(past),
        len(authors),
        _age_days(history, past[0], now) if past else NO_AGE,
        _age_days(history, past[-1], now) if past else NO_AGE,
        recent_changes,
        recent_fixes,
        fixes_last_year,
        times_blamed,
        _shrink(recent_fixes, recent_changes, folder_fix_rate) / fix_rate,
        _shrink(recent_blamed, recent_changes, folder_blame_rate) / blame_rate,
        folder.changes,
        folder_fix_rate / fix_rate,
        folder_blame_rate / blame_rate,
        blame_rate,
    )


def line_features(history: History, edit: FileEdit, now: int) -> LineFeatures:
    return LineFeatures(
        *_describe(history, edit.removed_origins, now),
        *_describe(history, nearby_origins(edit), now),
    )


def nearby_origins(edit: FileEdit) -> Counter[int]:
    """For each earlier edit, how many of the code lines near this edit it wrote."""
    marks: list[int] = []
    covered = 0
    for line in sorted([*edit.insertions, *(line for line, _ in edit.removed)]):
        start, covered = max(covered, line - NEARBY_LINES), line + NEARBY_LINES
        marks += edit.old_marks[start:covered]
    return Counter([mark >> ORIGIN_SHIFT for mark in marks if mark & IS_CODE])


def _describe(history: History, origins: Counter[int], now: int) -> tuple[float, int, int, int]:
    origins.pop(UNKNOWN, None)
    if not origins:
        return NO_AGE, 0, 0, 0
    edits, is_fix = history.edits, history.changes.is_fix
    return (
        _age_days(history, max(origins), now),
        len(origins),
        sum(lines for edit_id, lines in origins.items() if is_fix[edits.change[edit_id]]),
        sum(lines for edit_id, lines in origins.items() if edits.fixed_by[edit_id] != NEVER),
    )


def _age_days(history: History, edit_id: int, now: int) -> float:
    return (now - history.changes.time[history.edits.change[edit_id]]) / DAY


def _shrink(hits: float, trials: float, prior: float) -> float:
    return (hits + prior * _PRIOR_EDITS) / (trials + _PRIOR_EDITS)
