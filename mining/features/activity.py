"""How busy a file has been, from the timeline alone."""

from itertools import islice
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
    usual_fix_share: float


def usual_fix_share(timeline: Timeline, before: int) -> float:
    """Among the latest changes. Teams differ more in this than files do."""
    recent = timeline.is_fix[max(0, before - RECENT_CHANGES) : before]
    return (sum(recent) + _USUAL_FIX_SHARE * _USUAL_WEIGHT) / (len(recent) + _USUAL_WEIGHT)


def activity_features(
    timeline: Timeline, path: str, before: int, now: int, usual: float
) -> ActivityFeatures:
    changes = [timeline.change[edit] for edit in islice(timeline.past(path, before), RECENT_EDITS)]
    if not changes:
        return ActivityFeatures(0, NO_AGE, NO_AGE, NO_AGE, 0, 0, 1, usual)
    busy = busy_with_fixes = 0.0
    fixes = 0
    elapsed, is_fix = timeline.elapsed, timeline.is_fix
    for change in changes:
        weight = 0.5 ** ((now - elapsed[change]) / _HALF_LIFE)
        busy += weight
        if is_fix[change]:
            busy_with_fixes += weight
            fixes += 1
    return ActivityFeatures(
        len(changes),
        (now - elapsed[changes[-1]]) / DAY,
        (now - elapsed[changes[0]]) / DAY,
        before - changes[0],
        busy,
        busy_with_fixes,
        (fixes / usual + _PRIOR_EDITS) / (len(changes) + _PRIOR_EDITS),
        usual,
    )
