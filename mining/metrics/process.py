"""The 11 process metrics: how a file was worked on in the year up to a given time."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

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
