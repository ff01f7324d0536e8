"""Whether the files that usually change with a file are part of this change."""

from collections.abc import Set
from typing import NamedTuple

from faultcast.mining.history.companions import MAX_CHANGE_FILES, RECENT_CHANGES, times_together
from faultcast.mining.history.state import FileState, History


class CouplingFeatures(NamedTuple):
    coupled_files: int  # files that changed along at least twice
    coupling_missing: float  # the highest share of changes that an untouched file came along in
    coupling_present: float  # the same among the files in this change


def coupling_features(
    history: History, file: FileState | None, changed: Set[int]
) -> CouplingFeatures:
    """Describe the file's companions. `changed` holds the numbers of this change's files."""
    if file is None:
        return CouplingFeatures(0, 0, 0)
    edits, recent = history.edits, file.edits[-RECENT_CHANGES:]
    changes = (history.edits_of(edits.change[at]) for at in recent if edits.changes_code[at])
    files = (edits.file[own.start : own.stop] for own in changes if len(own) <= MAX_CHANGE_FILES)
    coupled, most = 0, {False: 0, True: 0}  # by whether the other file is in this change
    for other, count in times_together(file.number, files).items():
        if history.files[other].exists:
            coupled += 1
            most[other in changed] = max(most[other in changed], count)
    return CouplingFeatures(coupled, *(count / (len(recent) + 1) for count in most.values()))
