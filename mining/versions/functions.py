"""The functions of a version, each with the history of the lines that stand in it.

Every line knows the edit that wrote it, and keeps that origin through moves, renames and new
layouts. So no earlier version is read here, and a change counts while one of its lines is left.
"""

import json
from collections.abc import Sequence
from itertools import chain

import numpy as np
from msgspec import Struct

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.state import NEVER
from faultcast.mining.lines.marks import IS_CODE, ORIGIN_SHIFT
from faultcast.mining.support.cache import Cache, key_for
from faultcast.mining.support.times import DAY, YEAR
from faultcast.mining.versions.file_results import FileReader, FileResults
from faultcast.mining.versions.measuring import MeasuredVersion
from faultcast.syntax.languages.source import SourceFile

_HALF_LIVES = {"written_quarter": 90 * DAY, "written_year": YEAR}  # lines count less as they age
_NOWHERE = -1


class VersionFunctions(Struct, frozen=True):
    """Every list and array has an entry for each function. A file's functions stand together."""

    row: np.ndarray  # of its file, in the version
    names: Sequence[str]
    owners: Sequence[str]
    start: np.ndarray
    end: np.ndarray
    columns: dict[str, np.ndarray]
    latest_fix: np.ndarray  # the change, or NEVER


def functions_of(
    repository: Repository, dataset: Dataset, version: MeasuredVersion, cache: Cache
) -> VersionFunctions:
    """The functions of the dataset's last version. Only that one's lines have known origins."""
    known = FileResults(repository, cache).of(outline_reader(), version.path_of_blob)
    outlines = json.loads(b"[%b]" % b",".join(map(known.__getitem__, version.blobs)))
    row = np.repeat(np.arange(len(outlines)), list(map(len, outlines)))
    names, owners, *numbers = list(zip(*chain.from_iterable(outlines), strict=True)) or [()] * 6
    start, end, decisions, calls = np.array(numbers, np.int64)
    holder, origin = _lines(dataset, version, row, start, end)
    columns = {"lines": np.bincount(holder, minlength=len(row)), "decisions": decisions}
    history, latest_fix = _history(dataset, holder, origin, len(row))
    columns |= {"calls": calls, **history}
    return VersionFunctions(row, names, owners, start, end, columns, latest_fix)


def _lines(
    dataset: Dataset, version: MeasuredVersion, row: np.ndarray, start: np.ndarray, end: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each line of code in a function: the innermost function, and the edit that wrote it."""
    marks_of = [dataset.history.files[file].marks for file in version.files]
    marks = np.frombuffer(b"".join(marks_of), np.int32)
    bounds = np.cumsum([0, *map(len, marks_of)])
    firsts, ends = bounds[row] + start - 1, np.minimum(bounds[row] + end, bounds[row + 1])
    holder = np.full(len(marks), _NOWHERE)
    for function, (first, after) in enumerate(zip(firsts.tolist(), ends.tolist(), strict=True)):
        holder[first:after] = function
    wanted = (holder != _NOWHERE) & (marks & IS_CODE != 0)
    return holder[wanted], marks[wanted] >> ORIGIN_SHIFT


def _history(
    dataset: Dataset, holder: np.ndarray, origin: np.ndarray, size: int
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Each function's counts of changes, and its latest fix."""
    changes, known = dataset.history.changes, origin >= 0
    made_by = np.array(dataset.history.edits.change)[origin[known]]
    pairs, lines = np.unique(holder[known] * len(changes.time) + made_by, return_counts=True)
    function, change = np.divmod(pairs, len(changes.time))
    age = changes.time[-1] - np.array(changes.time)[change]
    counts = ~np.array(changes.discounted, bool)[change]
    is_fix = counts & np.array(changes.is_fix, bool)[change]
    weights = {
        "changes_last_year": counts & (age < YEAR),
        "fixes_last_year": is_fix & (age < YEAR),
        "all_changes": counts,
        "all_fixes": is_fix,
        **{name: lines * 0.5 ** (age / half_life) for name, half_life in _HALF_LIVES.items()},
    }
    latest_fix = np.full(size, NEVER)
    np.maximum.at(latest_fix, function[is_fix], change[is_fix])
    return {name: np.bincount(function, each, size) for name, each in weights.items()}, latest_fix


def outline_reader() -> FileReader:
    return FileReader(key_for("outlines"), _outline_as_json, seconds_per_file=0.003)


def _outline_as_json(source: SourceFile) -> bytes:
    from faultcast.syntax.structure.outline import outline

    return json.dumps(outline(source)).encode()
