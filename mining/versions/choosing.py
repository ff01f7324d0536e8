"""Cuts a history into versions: release tags, thinned out, with time windows in the gaps.

Each choice looks ahead by less than two spacings, so older versions stay put as history grows.
"""

import logging
import re
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import accumulate

from msgspec import Struct

from faultcast.mining.dataset.building import MiningOptions
from faultcast.mining.git.records import Change, Tag
from faultcast.mining.git.repository import Repository
from faultcast.mining.git.tags import place_tags
from faultcast.mining.history.clock import Clock
from faultcast.mining.support.times import DAY, LAST_DATE, YEAR

log = logging.getLogger(__name__)

_CLOSEST_RELEASES = 2 / 3  # in spacings: quarterly releases all count at three versions a year
_NUMBER = re.compile(r"\d+(?:[._]\d+)+|(?<![a-z])[vr]\d+")
_PRERELEASE = re.compile(
    r"(?<![a-z])(rc|cr|alpha|beta|pre|preview|snapshot|candidate|dev|ea|nightly|milestone)(?![a-z])"
    r"|(?<![a-z])[abm]\d|\d[ab]$|\d\.\d+-\d+$"
)


class Version(Struct, frozen=True):
    """A release or a time window, ending with one change."""

    name: str
    change: int  # position in the history


def choose_versions_of(
    repository: Repository, changes: list[Change], options: MiningOptions
) -> list[Version]:
    """Each ends with a change on the first-parent line."""
    _, *clocks = accumulate(changes, Clock.after, initial=Clock())
    line = [at for at, change in enumerate(changes) if not change.depth]
    tags = place_tags(repository, changes)
    times = [clocks[at].elapsed for at in line]
    dates = [clocks[at].believed or 0 for at in line]
    chosen = choose_versions(tags, times, options.versions_per_year, options.tag_pattern, dates)
    return [Version(version.name, line[version.change]) for version in chosen]


def choose_versions(
    tags: Sequence[Tag],
    times: Sequence[int],
    per_year: float = 3,
    pattern: str | None = None,
    dates: Sequence[int] | None = None,
) -> list[Version]:
    """About `per_year` versions a year, oldest first, the last one at the last change.

    `times` never decreases. `pattern` is a glob for release tags; without it they hold a digit.
    `dates` name the time windows, where `times` do not count from the epoch.
    """
    if not times:
        return []
    spacing = (YEAR + DAY / 4) / per_year  # with leap days
    best_at: dict[int, Tag] = {}
    for tag in sorted(tags, key=lambda tag: (_standing(tag), len(tag.name), tag.name)):
        if fnmatchcase(tag.name, pattern or "*[0-9]*"):
            best_at.setdefault(tag.change, tag)
    if pattern and not best_at:
        log.warning("No tag matches versions.tag_pattern %r, so time windows are used.", pattern)

    last = len(times) - 1
    releases = _thin_out([best_at[change] for change in sorted(best_at)], times, spacing)
    names = {tag.change: tag.name for tag in releases}
    if last in best_at:
        names[last] = best_at[last].name

    taken = {tag.name for tag in tags}
    versions: list[Version] = []
    for end in sorted({*names, last}):
        previous = versions[-1].change if versions else -1
        for change in [*_window_ends(times, previous, end, spacing), end]:
            name = names.get(change) or _window_name((dates or times)[change], taken)
            taken.add(name)
            versions.append(Version(name, change))
    return versions


def _standing(tag: Tag) -> int:
    """Lowest is best: a feature release, a patch release, a pre-release, then any other tag."""
    name = tag.name.lower()
    numbers = _NUMBER.findall(name)
    if not numbers:
        return 3
    if _PRERELEASE.search(name):
        return 2
    return int(any(part.strip("0") for part in re.split(r"[._]", numbers[-1])[2:]))


def _thin_out(tags: list[Tag], times: Sequence[int], spacing: float) -> list[Tag]:
    """From each cluster of tags, the best one that is far enough from the last one chosen."""
    tag_times = [times[tag.change] for tag in tags]
    gap = spacing * _CLOSEST_RELEASES
    chosen = []
    start, due = 0, times[0] + spacing
    while start < len(tags):
        cluster = range(start, bisect_right(tag_times, tag_times[start] + gap))
        *_, best = min((_standing(tags[at]), abs(tag_times[at] - due), at) for at in cluster)
        chosen.append(tags[best])
        start, due = bisect_right(tag_times, tag_times[best] + gap), tag_times[best] + spacing
    return chosen


def _window_ends(times: Sequence[int], previous: int, end: int, spacing: float) -> Iterator[int]:
    """The last change of each time window between two versions. No window is empty."""
    origin = times[max(previous, 0)]
    while previous + 1 < end:
        boundary = origin + ((times[previous + 1] - origin) // spacing + 1) * spacing
        if boundary > times[end] - spacing / 2:
            return
        previous = max(bisect_right(times, boundary) - 1, previous + 1)
        yield previous


def _window_name(seconds: int, taken: set[str]) -> str:
    name = time.strftime("until-%Y-%m-%d", time.gmtime(min(seconds, LAST_DATE)))
    while name in taken:
        name += "+"
    return name
