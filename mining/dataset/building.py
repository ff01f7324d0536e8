"""Reads a repository's history once, into its state, fixes, SZZ links and change features."""

import logging
from array import array
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace

import numpy as np
from tqdm import tqdm

from faultcast.mining.dataset.checkpoints import Checkpoints
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.features.table import feature_rows
from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.fixes.fixlist import FixList
from faultcast.mining.fixes.reports import BugReports
from faultcast.mining.git.commits import Walk
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.reading import ChangeReader, read_rules
from faultcast.mining.history.replay import Replay
from faultcast.mining.languages.scope import Scope
from faultcast.mining.languages.skipping import SkipReason
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.errors import FaultcastError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MiningOptions:
    scope: Scope = field(default_factory=Scope)
    reports: BugReports | None = None
    fix_list: FixList | None = None
    versions_per_year: float = 3
    tag_pattern: str | None = None
    cache: Cache = field(default_factory=Cache)


Meanwhile = Callable[[list[Change], Walk], AbstractContextManager[None]]


def build_dataset(
    repository: Repository, until: str, options: MiningOptions, meanwhile: Meanwhile | None = None
) -> Dataset:
    """Mine the first-parent history of the commit `until`, knowing nothing later.

    `meanwhile` is given all changes and those still to be read, and is open while they are read.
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
        start, walk = Dataset(), Walk(None, changes)
        finder = FixFinder(options.reports, options.fix_list, known_until=changes[-1].time)
    replay = Replay(ChangeReader(repository, start.history, rules), finder.judge)
    with meanwhile(changes, walk) if meanwhile else nullcontext():
        dataset, is_whole = _extend(start, replay, walk)
    if not dataset.paths:
        raise FaultcastError(
            f"{repository.origin.path} has no production Java files up to {until[:10]}. If they "
            "are taken for tests or generated code, set `include` in .github/faultcast.yml."
        )
    if advice := finder.advice():
        log.warning(advice)
    if walk.changes and is_whole:
        checkpoints.save(dataset)
    return dataset


def _extend(start: Dataset, replay: Replay, walk: Walk) -> tuple[Dataset, bool]:
    """The longer dataset, which uses `start` up, and whether the clone had every file."""
    features, is_whole = [start.features], True
    for traced in tqdm(replay.changes(walk), "Reading changes", len(walk.changes), disable=None):
        start.shapes.append(traced.shape)
        for edit in traced.edits:
            start.paths.append(edit.patch.path)
            start.blobs.append(edit.patch.blob)
            start.written.append(array("i", edit.written_lines))
        features.append(feature_rows(start.history, traced))
        is_whole &= SkipReason.MISSING not in traced.skipped.values()
    longer = replace(
        start,
        changes=start.changes + walk.changes,
        verdicts=start.verdicts + replay.verdicts,
        links=start.links + replay.links,
        features=np.concatenate(features),
    )
    return longer, is_whole
