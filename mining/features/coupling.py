"""Whether the files that usually change with a file are part of this change."""

from collections.abc import Set
from typing import NamedTuple

from faultcast.mining.history.companions import MAX_CHANGE_FILES, RECENT_CHANGES, companions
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
    edits, recent = history.edits, []
    for edit_id in file.edits[-RECENT_CHANGES:]:
        along = history.edits_of(edits.change[edit_id])
        counts = edits.changes_code[edit_id] and len(along) <= MAX_CHANGE_FILES
        files = (history.files[edits.file[other]] for other in (along if counts else ()))
        recent.append([other.path for other in files if other.exists])
    found = companions(file.path, recent)
    shares = {
        history.by_path[companion.path] in changed: companion.together / (companion.changes + 1)
        for companion in reversed(found)
    }
    return CouplingFeatures(len(found), shares.get(False, 0), shares.get(True, 0))
