"""The 11 process metrics: how a file was worked on in the year up to a given time."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from faultcast.mining.history.state import History
from faultcast.mining.support.numbers import Ints, distinct
from faultcast.mining.support.times import YEAR

PROCESS_COLUMNS = (
    "revisions",
    "authors",
    *(f"{kind}_{of}" for kind in ("added", "deleted", "churn") for of in ("sum", "max", "mean")),
)


class Revision(NamedTuple):
    author: int
    added: int
    deleted: int


def revisions_in_year(history: History, edits: Sequence[int], now: int) -> list[Revision]:
    """`edits` are one file's, oldest first, with none later than `now`."""
    table, changes = history.edits, history.changes
    recent = takewhile(lambda edit: now - changes.time[table.change[edit]] < YEAR, reversed(edits))
    return [
        Revision(changes.author[table.change[edit]], table.added[edit], table.deleted[edit])
        for edit in recent
    ]


def process_metrics(revisions: Sequence[Sequence[Revision]]) -> np.ndarray:
    """[files, PROCESS_COLUMNS], from each file's revisions."""
    rows = [(file, *revision) for file, own in enumerate(revisions) for revision in own]
    return _tally(len(revisions), *np.array(rows, np.int64).reshape(-1, 4).T)


def process_table(history: History, change: int, files: Sequence[int]) -> np.ndarray:
    """[files, PROCESS_COLUMNS], as of one change."""
    table, changes = history.edits, history.changes
    oldest = bisect_right(changes.time, changes.time[change] - YEAR)
    year = slice(changes.first_edit[oldest], history.edits_of(change).stop)
    author = [changes.author[number] for number in table.change[year]]
    columns = np.array([table.file[year], author, table.added[year], table.deleted[year]], np.int64)
    return _tally(len(history.files), *columns[:, np.array(table.is_work[year], bool)])[list(files)]


def _tally(files: int, file: Ints, author: Ints, added: Ints, deleted: Ints) -> np.ndarray:
    revisions = np.bincount(file, minlength=files)
    pairs = distinct(file << 32 | author & 0xFFFFFFFF)
    columns: list[np.ndarray] = [revisions, np.bincount(pairs >> 32, minlength=files)]
    for lines in (added, deleted, added + deleted):
        total, most = np.bincount(file, lines, files), np.zeros(files, np.int64)
        np.maximum.at(most, file, lines)
        columns += [total, most, total / np.maximum(revisions, 1)]
    return np.column_stack(columns)
