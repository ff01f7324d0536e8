"""The 11 process metrics: how a file was worked on in the year up to a given time."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from mining.clock import YEAR
from mining.summary import Summary

PROCESS_COLUMNS = (
    "revisions",
    "authors",
    *(f"{kind}_{of}" for kind in ("added", "deleted", "churn") for of in ("sum", "max", "mean")),
)


class Revision(NamedTuple):
    author: int
    added: int
    deleted: int


def revisions_in_year(summary: Summary, touches: Sequence[int], now: int) -> list[Revision]:
    """`touches` are one file's, oldest first, with none later than `now`."""
    table, changes = summary.touches, summary.changes
    recent = takewhile(lambda t: now - changes.time[table.change[t]] < YEAR, reversed(touches))
    return [
        Revision(changes.author[table.change[t]], table.added[t], table.deleted[t]) for t in recent
    ]


def process_metrics(revisions: Sequence[Revision]) -> list[float]:
    if not revisions:
        return [0.0] * len(PROCESS_COLUMNS)
    authors, added, deleted = zip(*revisions, strict=True)
    churn = [revision.added + revision.deleted for revision in revisions]
    metrics: list[float] = [len(revisions), len(set(authors))]
    for lines in (added, deleted, churn):
        metrics += [sum(lines), max(lines), sum(lines) / len(lines)]
    return metrics


def process_table(summary: Summary, change: int, files: Sequence[int]) -> np.ndarray:
    """[files, PROCESS_COLUMNS]: `process_metrics` of many files at once, as of one change."""
    table, changes = summary.touches, summary.changes
    oldest = bisect_right(changes.time, changes.time[change] - YEAR)
    year = slice(changes.first_touch[oldest], summary.touches_of(change).stop)
    file, added, deleted = (
        np.array(c[year], np.int64) for c in (table.file, table.added, table.deleted)
    )
    author = np.array([changes.author[each] for each in table.change[year]], np.int64)
    size, authors = len(summary.files), len(summary.authors)
    revisions = np.bincount(file, minlength=size)
    columns: list[np.ndarray] = [
        revisions,
        np.bincount(np.unique(file * authors + author) // authors, minlength=size),
    ]
    for lines in (added, deleted, added + deleted):
        total, most = np.bincount(file, lines, size), np.zeros(size, np.int64)
        np.maximum.at(most, file, lines)
        columns += [total, most, total / np.maximum(revisions, 1)]
    return np.column_stack(columns)[list(files)]
