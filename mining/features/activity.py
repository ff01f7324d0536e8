"""How busy a file has been, from the timeline alone."""

from collections.abc import Sequence
from itertools import chain, islice
from operator import mul
from typing import NamedTuple

from faultcast.mining.support.times import DAY
from faultcast.mining.timeline.timeline import Timeline

RECENT_EDITS = 25
RECENT_CHANGES = 300
NO_AGE = -1.0
_HALF_LIFE = 180 * DAY
_USUAL_FIX_SHARE, _USUAL_WEIGHT = 0.15, 20  # what a young repository's share of fixes starts from
_PRIOR_EDITS = 5  # how many edits it takes for a file's share to outweigh the repository's


class ActivityFeatures(NamedTuple):
    past_edits: int
    past_span_days: float  # back to the earliest of those
    idle_days: float
    idle_changes: float
    busy: float  # edits, halving in weight with age
    busy_with_fixes: float
    past_fix_share: float  # over the repository's
    usual_fix_share: float  # among the latest changes; teams differ more in this than files do


def activity_features(
    timeline: Timeline, paths: Sequence[str], before: int, now: int, average_fixes: bool = False
) -> list[ActivityFeatures]:
    """The features of each path, from the first `before` changes of the timeline.

    With `average_fixes`, each file is given the repository's usual share of fixes in place of its
    own. That saves reading the file's earlier changes.
    """
    latest = range(max(0, before - RECENT_CHANGES), before)
    pasts = [
        [timeline.change[edit] for edit in islice(timeline.past(path, before), RECENT_EDITS)]
        for path in paths
    ]
    fixes = timeline.fixes_among(latest if average_fixes else chain(latest, *pasts))
    usual = len(fixes.intersection(latest)) + _USUAL_FIX_SHARE * _USUAL_WEIGHT
    usual /= len(latest) + _USUAL_WEIGHT

    def describe(changes: list[int]) -> ActivityFeatures:
        if not changes:
            return ActivityFeatures(0, NO_AGE, NO_AGE, NO_AGE, 0, 0, 1, usual)
        weights = [0.5 ** ((now - timeline.elapsed[change]) / _HALF_LIFE) for change in changes]
        as_fix = [usual if average_fixes else change in fixes for change in changes]
        return ActivityFeatures(
            len(changes),
            (now - timeline.elapsed[changes[-1]]) / DAY,
            (now - timeline.elapsed[changes[0]]) / DAY,
            before - changes[0],
            sum(weights),
            sum(map(mul, weights, as_fix)),
            (sum(as_fix) / usual + _PRIOR_EDITS) / (len(changes) + _PRIOR_EDITS),
            usual,
        )

    return list(map(describe, pasts))
