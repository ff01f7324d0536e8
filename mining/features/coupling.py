"""Files that usually change together."""

from collections import Counter
from collections.abc import Set
from typing import NamedTuple

from faultcast.mining.history.state import FileState, History
from faultcast.mining.timeline.repository_view import MAX_CHANGE_FILES, RECENT_CHANGES


class CoupledFile(NamedTuple):
    file: FileState
    together: int
    changes: int


class CouplingFeatures(NamedTuple):
    coupled_files: int  # files that changed along at least twice
    coupling_missing: float  # the highest share of changes that an untouched file came along in
    coupling_present: float  # the same among the files in this change


def companions(history: History, file: FileState | None) -> list[CoupledFile]:
    """Files that came along at least twice in the file's last changes, closest first."""
    edits = history.edits
    came_along: list[int] = []
    recent = file.edits[-RECENT_CHANGES:] if file else []
    for edit_id in recent:
        along = history.edits_of(edits.change[edit_id])
        if edits.changes_code[edit_id] and 1 < len(along) <= MAX_CHANGE_FILES:
            came_along += edits.file[along.start : along.stop]
    return [
        CoupledFile(other, count, len(recent))
        for number, count in Counter(came_along).most_common()
        if count > 1 and (other := history.files[number]) is not file and other.exists
    ]


def coupling_features(found: list[CoupledFile], changed: Set[int]) -> CouplingFeatures:
    shares = {True: 0.0, False: 0.0}
    for companion in reversed(found):
        shares[companion.file.number in changed] = companion.together / (companion.changes + 1)
    return CouplingFeatures(len(found), shares[False], shares[True])
