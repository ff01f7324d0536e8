"""Finds the risk that is usual in a repository, by scoring its latest changes."""

import math
from collections.abc import Sequence

import numpy as np

from faultcast.mining.features import activity
from faultcast.mining.features.table import feature_rows
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.szz import SWEEP_FILES
from faultcast.mining.support.forking import in_halves
from faultcast.mining.timeline.cursor import MANY_CHANGES, HistoryCursor
from faultcast.mining.timeline.timeline import Timeline
from faultcast.models.ranker.levels import MIN_CHANGES, RECENT_CHANGES, Levels
from faultcast.models.ranker.model import Ranker

_STEP = 10  # levels move once in this many changes, so that most runs score no past change
_NOTHING_SCORED = -1.0


def recent_levels(ranker: Ranker, cursor: HistoryCursor) -> Levels | None:
    """The levels that the latest changes give, or None if there are too few changes."""
    timeline, recent = cursor.timeline, _recent_changes(cursor)
    if len(recent) < MIN_CHANGES:
        return None
    if unscored := [change for change in recent if math.isnan(timeline.risk[change])]:
        _score_changes(ranker, cursor, unscored)
    risks = [timeline.risk[change] for change in recent if timeline.risk[change] != _NOTHING_SCORED]
    return Levels.of(risks) if len(risks) >= MIN_CHANGES else None


def _recent_changes(cursor: HistoryCursor) -> list[int]:
    """The latest changes to production code, oldest first, without sweeps."""
    timeline, skip_reason = cursor.timeline, cursor.rules.scope.skip_reason
    found = []
    for change in range(len(timeline) // _STEP * _STEP - 1, 0, -1):
        edits = timeline.edits_of(change)
        if len(edits) < SWEEP_FILES and not all(map(skip_reason, map(timeline.path_of, edits))):
            found.append(change)
        if len(found) == RECENT_CHANGES:
            break
    return found[::-1]


def _score_changes(ranker: Ranker, cursor: HistoryCursor, numbers: list[int]) -> None:
    """Write into the timeline the risk of each of these changes, as it was when it was made."""
    timeline = cursor.timeline
    first = next(at for at in range(numbers[0] - 1, -1, -1) if not timeline.depth[at] or not at)
    last = next(at for at in range(numbers[-1], len(timeline)) if not timeline.depth[at])
    walked = walk_changes(cursor.repository, timeline.commits[last], timeline.commits[first])
    # Asking about all recent fixes at once saves starting git for each change.
    timeline.fixes_among(range(max(0, numbers[0] - activity.RECENT_CHANGES), numbers[-1]))

    def risks_of(part: Sequence[int]) -> list[float]:
        changes = cursor.read_earlier([walked[number - first - 1] for number in part])
        return _risks(ranker, [_rows(timeline, *each) for each in zip(part, changes, strict=True)])

    for number, risk in zip(numbers, in_halves(risks_of, numbers, MANY_CHANGES), strict=True):
        timeline.risk[number], timeline.is_saved = risk, False


def _rows(timeline: Timeline, number: int, traced: TracedChange) -> np.ndarray:
    rows = feature_rows(traced, timeline, number, None, average_fixes=True)
    return rows[[edit.is_read for edit in traced.edits]]


def _risks(ranker: Ranker, changes: Sequence[np.ndarray]) -> list[float]:
    """The risk of each change, from its rows. The trees are much quicker on all rows at once."""
    ends = np.cumsum(list(map(len, changes)))
    by_change = np.split(ranker.risks(np.concatenate(changes)), ends[:-1])
    return [
        ranker.change_risk(rows, risks) if len(rows) else _NOTHING_SCORED
        for rows, risks in zip(changes, by_change, strict=True)
    ]
