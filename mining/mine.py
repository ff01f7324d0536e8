"""Reads a repository's history once, into a summary, fixes, SZZ links and change features."""

import logging
from array import array
from dataclasses import dataclass, field, replace
from itertools import accumulate

import numpy as np
from tqdm import tqdm

from mining.cache import Cache
from mining.checkpoints import Checkpoints
from mining.clock import Clock
from mining.errors import FaultcastError
from mining.features.table import feature_rows
from mining.fixes.finder import FixFinder
from mining.fixes.fixlist import FixList
from mining.fixes.reports import BugReports
from mining.git.commits import Walk, place_tags
from mining.git.repository import Repository
from mining.history import History
from mining.lines.edits import MISSING
from mining.parsing import blobs_to_come, parse_blobs
from mining.records import Change, Version
from mining.replay import Replay
from mining.scope import Scope
from mining.steps import StepReader, read_rules
from mining.versions import choose_versions

__all__ = ["History", "MiningOptions", "choose_versions_of", "read_history"]

log = logging.getLogger(__name__)

_CHANGES_FOR_PARSING_AHEAD = 500  # fewer are read before a worker has started


@dataclass(frozen=True)
class MiningOptions:
    scope: Scope = field(default_factory=Scope)
    reports: BugReports | None = None
    fix_list: FixList | None = None
    versions_per_year: float = 3
    tag_pattern: str | None = None
    cache: Cache = field(default_factory=Cache)


def read_history(
    repository: Repository, until: str, options: MiningOptions, parse_ahead: bool = False
) -> History:
    """Mine the first-parent history of the commit `until`, knowing nothing later.

    With `parse_ahead`, other cores meanwhile parse the files that `measure_releases` will need.
    """
    rules = read_rules(repository, until, options.scope)
    checkpoints = Checkpoints.find(repository, until, rules, options.cache)
    start, walk = checkpoints.latest()
    changes = start.changes + walk.changes
    if options.fix_list:
        options.fix_list.check(changes)
    finder = FixFinder(options.reports, options.fix_list, known_until=changes[-1].time)
    if list(map(finder.judge, start.changes, start.shapes)) != start.verdicts:
        # The tracker or the list of fixes now tells another story, on which the rest depends.
        start, walk = History(), Walk(None, changes)
        finder = FixFinder(options.reports, options.fix_list, known_until=changes[-1].time)
    ahead = []
    if parse_ahead and len(walk.changes) >= _CHANGES_FOR_PARSING_AHEAD:
        ends = [version.change for version in choose_versions_of(repository, changes, options)]
        commits = [changes[end].commit for end in ends if end >= len(start.changes)]
        ahead = blobs_to_come(repository, walk.parent, commits, options.scope, options.cache)
    replay = Replay(StepReader(repository, start.summary, rules), finder.judge)
    with parse_blobs(repository, ahead) as parsed:
        history, is_whole = _extend(start, replay, walk)
        history = replace(history, cache=options.cache, parsed=dict(parsed))
    if not history.paths:
        raise FaultcastError(
            f"{repository.origin.path} has no production Java files up to {until[:10]}. If they "
            "are taken for tests or generated code, set `include` in .github/faultcast.yml."
        )
    if advice := finder.advice():
        log.warning(advice)
    if walk.changes and is_whole:
        checkpoints.save(history)
    return history


def choose_versions_of(
    repository: Repository, changes: list[Change], options: MiningOptions
) -> list[Version]:
    _, *clocks = accumulate((change.time for change in changes), Clock.tick, initial=Clock())
    tags, times = place_tags(repository, changes), [clock.elapsed for clock in clocks]
    return choose_versions(tags, times, options.versions_per_year, options.tag_pattern)


def _extend(start: History, replay: Replay, walk: Walk) -> tuple[History, bool]:
    """The longer history, which uses `start` up, and whether the clone had every file."""
    features, is_whole = [start.features], True
    for step in tqdm(replay.steps(walk), "Reading changes", len(walk.changes), disable=None):
        start.shapes.append(step.shape)
        for edit in step.edits:
            start.paths.append(edit.patch.path)
            start.blobs.append(edit.patch.blob)
            start.written.append(array("i", edit.written_lines))
        features.append(feature_rows(start.summary, step))
        is_whole &= MISSING not in step.skipped.values()
    longer = replace(
        start,
        changes=start.changes + walk.changes,
        verdicts=start.verdicts + replay.verdicts,
        links=start.links + replay.links,
        features=np.concatenate(features),
    )
    return longer, is_whole
