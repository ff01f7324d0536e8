"""Who wrote each line, and which edits a fix has blamed. It holds no source, messages or names.

An edit is one production file in one change. Changes, edits and files are numbered in the order
in which they appear, and the tables are kept as columns so that they save and load quickly.
"""

import json
from array import array
from collections.abc import Mapping
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import astuple

from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.history.clock import Clock
from faultcast.mining.lines.marks import Marks, no_marks
from faultcast.mining.support.times import YEAR

NEVER = -1
HALF_LIFE = YEAR
EVERYWHERE = "/"  # the key of the whole repository among the folders


class ChangeTable(Struct):
    date: list[int] = field(default_factory=list)  # as the commit states it
    time: list[int] = field(default_factory=list)  # by the history's clock
    author: list[int] = field(default_factory=list)
    is_fix: list[int] = field(default_factory=list)
    discounted: list[int] = field(default_factory=list)  # the root, a sweep, an import or a join
    first_edit: list[int] = field(default_factory=list)


class EditTable(Struct):
    change: list[int] = field(default_factory=list)
    file: list[int] = field(default_factory=list)
    added: list[int] = field(default_factory=list)
    deleted: list[int] = field(default_factory=list)
    changes_code: list[int] = field(default_factory=list)
    fixed_by: list[int] = field(default_factory=list)  # the first fix that blamed it, or NEVER
    is_work: list[int] = field(default_factory=list)  # not a merge that passes on others' edits


class FileState(Struct):
    """A file, followed through renames. A deleted one is kept in case it comes back."""

    number: int
    path: str
    blob: str = ""
    exists: bool = True
    marks: Marks = field(default_factory=no_marks)
    edits: list[int] = field(default_factory=list)
    gone: dict[int, int] = field(default_factory=dict)  # a deleted line's hash -> the edit


class Activity(NamedTuple):
    """Counts of edits in a folder, each halving in weight every `HALF_LIFE`."""

    time: int = 0
    changes: float = 0.0
    fixes: float = 0.0
    blamed: float = 0.0

    def at(self, time: int, changes: int = 0, fixes: int = 0, blamed: int = 0) -> "Activity":
        """The counts as they stand at a later time, plus any new ones."""
        kept = 0.5 ** ((time - self.time) / HALF_LIFE)
        return Activity(
            time,
            self.changes * kept + changes,
            self.fixes * kept + fixes,
            self.blamed * kept + blamed,
        )


class History(Struct):
    clock: Clock = field(default_factory=Clock)
    commits: list[str] = field(default_factory=list)
    authors: dict[str, int] = field(default_factory=dict)  # opaque id -> number
    changes: ChangeTable = field(default_factory=ChangeTable)
    edits: EditTable = field(default_factory=EditTable)
    files: list[FileState] = field(default_factory=list)
    by_path: dict[str, int] = field(default_factory=dict)
    folders: dict[str, Activity] = field(default_factory=dict)

    @property
    def head(self) -> str | None:
        return self.commits[-1] if self.commits else None

    def file_at(self, path: str) -> FileState | None:
        """The file that has this path, or had it last: a side branch may use an old name."""
        return self.files[self.by_path[path]] if path in self.by_path else None

    def file_of(self, patch: Patch) -> FileState | None:
        """The file that the patch edits. None if it is new, even at a path that was used before."""
        file = self.file_at(patch.old_path)
        return file if file and (patch.old_blob or file.path == patch.path) else None

    def activity(self, folder: str) -> Activity:
        return self.folders.get(folder, Activity())

    def edits_of(self, change: int) -> range:
        starts = self.changes.first_edit
        end = starts[change + 1] if change + 1 < len(starts) else len(self.edits.change)
        return range(starts[change], end)

    def to_arrays(self) -> dict[str, np.ndarray]:
        header = {
            "clock": astuple(self.clock),
            "commits": self.commits,
            "authors": list(self.authors),
            "by_path": self.by_path,
            "folders": self.folders,
            "files": [(f.path, f.blob, f.exists, len(f.marks), len(f.edits)) for f in self.files],
        }
        arrays: dict[str, np.ndarray] = {
            "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
            "marks": np.frombuffer(b"".join(file.marks for file in self.files), np.int32),
            "file_edits": np.fromiter(chain(*(file.edits for file in self.files)), np.int32),
            "gone": _deleted_lines(self.files),
        }
        for table in (self.changes, self.edits):
            arrays[type(table).__name__] = np.array(astuple(table), np.int64)
        return arrays

    @staticmethod
    def labels_in(stored: Mapping[str, np.ndarray]) -> dict[str, bool]:
        """Whether each stored change is a fix, by commit, without loading the whole history."""
        is_fix = stored[ChangeTable.__name__][
            ChangeTable.__struct_fields__.index("is_fix")
        ].tolist()
        commits = json.loads(stored["header"].tobytes())["commits"]
        return dict(zip(commits, map(bool, is_fix), strict=True))

    @staticmethod
    def from_arrays(stored: Mapping[str, np.ndarray]) -> "History":
        header = json.loads(stored["header"].tobytes())
        changes = ChangeTable(*stored[ChangeTable.__name__].tolist())
        edits = EditTable(*stored[EditTable.__name__].tolist())
        marks = array("i", stored["marks"].astype(np.int32, copy=False).tobytes())
        file_edits = stored["file_edits"].tolist()
        files: list[FileState] = []
        first_mark = first_edit = 0
        for path, blob, exists, mark_count, edit_count in header["files"]:
            own_marks = marks[first_mark : first_mark + mark_count]
            own_edits = file_edits[first_edit : first_edit + edit_count]
            files.append(FileState(len(files), path, blob, exists, own_marks, own_edits))
            first_mark += mark_count
            first_edit += edit_count
        numbers, lines, deleted_by = stored["gone"].reshape(-1, 3).T
        pairs = zip(lines.tolist(), deleted_by.tolist(), strict=True)
        for file, count in zip(files, np.bincount(numbers.astype(int)).tolist(), strict=False):
            file.gone.update(islice(pairs, count))
        return History(
            Clock(*header["clock"]),
            header["commits"],
            {author: number for number, author in enumerate(header["authors"])},
            changes,
            edits,
            files,
            header["by_path"],
            {folder: Activity(*counts) for folder, counts in header["folders"].items()},
        )


def _deleted_lines(files: list[FileState]) -> np.ndarray:
    """Rows of a file's number, a line's hash and the edit that deleted it, in the files' order."""
    numbers = np.repeat(np.arange(len(files)), [len(file.gone) for file in files])
    lines = np.fromiter(chain.from_iterable(file.gone for file in files), np.int64)
    edits = np.fromiter(chain.from_iterable(file.gone.values() for file in files), np.int64)
    return np.column_stack([numbers, lines, edits])
