"""Reads a repository's history once, into its state, fixes, SZZ links and change features."""

import logging
from array import array
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import numpy as np
from msgspec import Struct, field

from faultcast.mining.dataset.checkpoints import Checkpoints
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.features.table import feature_rows
from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.fixes.fixlist import FixList
from faultcast.mining.fixes.reports import BugReports
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.reading import ChangeReader
from faultcast.mining.history.replay import Replay
from faultcast.mining.history.rules import read_rules
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.progress import progress
from faultcast.syntax.languages.skipping import SkipReason

TRACKER_HINTS = logging.getLogger(f"{__name__}.hints")


class MiningOptions(Struct, frozen=True):
    scope: Scope = field(default_factory=Scope)
    reports: BugReports | None = None
    fix_list: FixList | None = None
    versions_per_year: float = 3
    tag_pattern: str | None = None
    cache: Cache = field(default_factory=Cache)


Meanwhile = Callable[[list[Change], list[Change]], AbstractContextManager[None]]


def build_dataset(
    repository: Repository, until: str, options: MiningOptions, meanwhile: Meanwhile | None = None
) -> Dataset:
    """Mine the history of the commit `until`, knowing nothing later.

    `meanwhile` is given all changes and those still to be read, and is open while they are read.
    """
    rules = read_rules(repository, until, options.scope, options.cache)
    checkpoints = Checkpoints.find(repository, until, rules, options.cache)
    dataset, unread = checkpoints.latest()
    changes = dataset.changes + unread
    if options.fix_list:
        options.fix_list.check(changes)
    finder = FixFinder(options.reports, options.fix_list, known_until=changes[-1].time)
    known = zip(dataset.changes, dataset.shapes, dataset.verdicts, strict=True)
    if any(not change.joins and finder.judge(change, shape) != was for change, shape, was in known):
        # The tracker or the list of fixes now tells another story, on which the rest depends.
        dataset, unread = Dataset(), changes
        finder = FixFinder(options.reports, options.fix_list, known_until=changes[-1].time)
    replay = Replay(ChangeReader(repository, dataset.history, rules), finder.judge)
    with meanwhile(changes, unread) if meanwhile else nullcontext():
        is_whole = _extend(dataset, replay, unread)
    if not dataset.paths:
        raise FaultcastError(
            f"{repository.origin.path} has no production code that Faultcast reads up to "
            f"{until[:10]}. If it is taken for tests or generated code, set `include` "
            "in the settings."
        )
    if advice := finder.advice():
        TRACKER_HINTS.warning(advice)
    if unread and is_whole:
        checkpoints.save(dataset)
    return dataset


def _extend(dataset: Dataset, replay: Replay, changes: list[Change]) -> bool:
    """Add the changes to the dataset. Returns whether the clone had every file."""
    timeline = dataset.timeline
    features = [dataset.features]
    is_whole = True
    for traced in progress(replay.changes(changes), "Reading changes", len(changes)):
        dataset.shapes.append(traced.shape)
        for edit in traced.edits:
            dataset.paths.append(edit.patch.path)
            dataset.blobs.append(edit.patch.blob if edit.stays else None)
            dataset.old_blobs.append(edit.patch.old_blob)
            dataset.is_read.append(edit.is_read)
            dataset.written.append(array("i", edit.written_lines))
        features.append(feature_rows(traced, timeline, len(timeline), dataset.history))
        timeline.add(traced.change, traced.patches, replay.verdicts[-1].is_fix)
        is_whole &= SkipReason.MISSING not in traced.skipped.values()
    dataset.changes += changes
    dataset.verdicts += replay.verdicts
    dataset.links += replay.links
    dataset.features = np.concatenate(features)
    return is_whole
