"""All that scoring needs to know of a history. It holds no source, messages or names.

A touch is one production file in one change. Changes, touches and files are numbered in the order
in which they appear, and the tables are kept as columns so that they save and load quickly.
"""

import json
from array import array
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, fields
from itertools import accumulate, chain, pairwise
from typing import IO, NamedTuple

import numpy as np

from mining.clock import YEAR, Clock
from mining.lines.marks import Marks, no_marks

NEVER = -1
HALF_LIFE = YEAR
EVERYWHERE = "/"  # the key of the whole repository among the folders


@dataclass(slots=True)
class ChangeTable:
    date: list[int] = field(default_factory=list)  # as the commit states it
    time: list[int] = field(default_factory=list)  # by the history's clock
    author: list[int] = field(default_factory=list)
    is_fix: list[int] = field(default_factory=list)
    discounted: list[int] = field(default_factory=list)  # the root, a sweep or an import of code
    first_touch: list[int] = field(default_factory=list)


@dataclass(slots=True)
class TouchTable:
    change: list[int] = field(default_factory=list)
    file: list[int] = field(default_factory=list)
    added: list[int] = field(default_factory=list)
    deleted: list[int] = field(default_factory=list)
    changes_code: list[int] = field(default_factory=list)
    fixed_by: list[int] = field(default_factory=list)  # the first fix that blamed it, or NEVER


@dataclass(slots=True)
class FileState:
    """A file, followed through renames. A deleted one is kept in case it comes back."""

    number: int
    path: str
    blob: str = ""
    exists: bool = True
    marks: Marks = field(default_factory=no_marks)
    touches: list[int] = field(default_factory=list)


class Activity(NamedTuple):
    """Counts of touches in a folder, each halving in weight every `HALF_LIFE`."""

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


@dataclass(slots=True)
class Summary:
    clock: Clock = field(default_factory=Clock)
    commits: list[str] = field(default_factory=list)
    authors: dict[str, int] = field(default_factory=dict)  # opaque id -> number
    changes: ChangeTable = field(default_factory=ChangeTable)
    touches: TouchTable = field(default_factory=TouchTable)
    files: list[FileState] = field(default_factory=list)
    by_path: dict[str, int] = field(default_factory=dict)
    folders: dict[str, Activity] = field(default_factory=dict)

    @property
    def head(self) -> str | None:
        return self.commits[-1] if self.commits else None

    def file_at(self, path: str) -> FileState | None:
        return self.files[self.by_path[path]] if path in self.by_path else None

    def activity(self, folder: str) -> Activity:
        return self.folders.get(folder, Activity())

    def touches_of(self, change: int) -> range:
        starts = self.changes.first_touch
        end = starts[change + 1] if change + 1 < len(starts) else len(self.touches.change)
        return range(starts[change], end)

    def save(self, target: IO[bytes]) -> None:
        np.savez_compressed(target, allow_pickle=False, **self.to_arrays())

    @staticmethod
    def load(source: IO[bytes]) -> "Summary":
        with np.load(source) as stored:
            return Summary.from_arrays(stored)

    def to_arrays(self) -> dict[str, np.ndarray]:
        header = {
            "clock": astuple(self.clock),
            "commits": self.commits,
            "authors": list(self.authors),
            "by_path": self.by_path,
            "folders": self.folders,
            "files": [(f.path, f.blob, f.exists, len(f.marks), len(f.touches)) for f in self.files],
        }
        arrays: dict[str, np.ndarray] = {
            "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
            "marks": np.frombuffer(b"".join(file.marks for file in self.files), np.int32),
            "file_touches": np.fromiter(chain(*(file.touches for file in self.files)), np.int32),
        }
        for table in (self.changes, self.touches):
            columns = [getattr(table, column.name) for column in fields(table)]
            arrays[type(table).__name__] = np.array(columns, np.int64)
        return arrays

    @staticmethod
    def from_arrays(stored: Mapping[str, np.ndarray]) -> "Summary":
        header = json.loads(stored["header"].tobytes())
        changes = ChangeTable(*stored[ChangeTable.__name__].tolist())
        touches = TouchTable(*stored[TouchTable.__name__].tolist())
        marks = array("i", stored["marks"].astype(np.int32, copy=False).tobytes())
        file_touches = stored["file_touches"].tolist()
        mark_spans, touch_spans = (
            pairwise(accumulate([file[column] for file in header["files"]], initial=0))
            for column in (3, 4)
        )
        files = [
            FileState(number, path, blob, exists, marks[slice(*lines)], file_touches[slice(*own)])
            for number, ((path, blob, exists, _, _), lines, own) in enumerate(
                zip(header["files"], mark_spans, touch_spans, strict=True)
            )
        ]
        return Summary(
            Clock(*header["clock"]),
            header["commits"],
            {author: number for number, author in enumerate(header["authors"])},
            changes,
            touches,
            files,
            header["by_path"],
            {folder: Activity(*counts) for folder, counts in header["folders"].items()},
        )
