"""Files that usually change together."""

from collections import Counter
from collections.abc import Set
from typing import NamedTuple

from faultcast.mining.history.state import FileState, History

RECENT_CHANGES = 12
MAX_CHANGE_FILES = 20  # a larger change couples everything with everything
MIN_TOGETHER = 4
MIN_SHARE = 0.7


class Companion(NamedTuple):
    file: FileState
    together: int
    changes: int


class CouplingFeatures(NamedTuple):
    coupled_files: int  # files that changed along at least twice
    coupling_missing: float  # the highest share of changes that an untouched file came along in
    coupling_present: float  # the same among the files in this change


def companions(history: History, file: FileState | None) -> list[Companion]:
    """Files that came along at least twice in the file's last changes, closest first."""
    edits = history.edits
    came_along: list[int] = []
    recent = file.edits[-RECENT_CHANGES:] if file else []
    for edit_id in recent:
        along = history.edits_of(edits.change[edit_id])
        if edits.changes_code[edit_id] and 1 < len(along) <= MAX_CHANGE_FILES:
            came_along += edits.file[along.start : along.stop]
    return [
        Companion(other, count, len(recent))
        for number, count in Counter(came_along).most_common()
        if count > 1 and (other := history.files[number]) is not file and other.exists
    ]


def coupling_features(found: list[Companion], changed: Set[int]) -> CouplingFeatures:
    shares = {True: 0.0, False: 0.0}
    for companion in reversed(found):
        shares[companion.file.number in changed] = companion.together / (companion.changes + 1)
    return CouplingFeatures(len(found), shares[False], shares[True])


def missing_companion(found: list[Companion], changed: Set[int]) -> Companion | None:
    """The closest untouched file, if it came along often enough to be worth a mention."""
    closest = next((each for each in found if each.file.number not in changed), None)
    if closest and closest.together >= max(MIN_TOGETHER, MIN_SHARE * closest.changes):
        return closest
    return None
