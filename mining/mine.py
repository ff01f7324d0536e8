"""Reads a repository's history once, into a summary, fixes, SZZ links and change features."""

import logging
from array import array
from dataclasses import dataclass, field

import numpy as np
from tqdm import tqdm

from mining.errors import FaultcastError
from mining.features.table import feature_rows
from mining.fixes.finder import FixFinder
from mining.fixes.fixlist import FixList
from mining.fixes.reports import BugReports
from mining.git.commits import walk_changes
from mining.git.repository import Repository
from mining.records import Change, Verdict
from mining.replay import Replay
from mining.scope import Scope
from mining.steps import StepReader, read_rules
from mining.summary import NEVER, Summary
from mining.szz import Link

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MiningOptions:
    scope: Scope = field(default_factory=Scope)
    reports: BugReports | None = None
    fix_list: FixList | None = None
    versions_per_year: float = 3
    tag_pattern: str | None = None


@dataclass(frozen=True)
class History:
    """`verdicts` has an entry for each change; the fields after `links`, for each touch."""

    changes: list[Change]
    verdicts: list[Verdict]
    summary: Summary
    links: list[Link]
    paths: list[str]
    blobs: list[str | None]  # None where the touch removes the file
    written: list["array[int]"]  # the lines of new code, counted from 1
    features: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        """The touches that leave a file to review."""
        return np.flatnonzero([blob is not None for blob in self.blobs])

    @property
    def defective(self) -> np.ndarray:
        """For each touch, whether a later fix blames it."""
        return np.array(self.summary.touches.fixed_by, np.int64) != NEVER


def read_history(repository: Repository, until: str, options: MiningOptions) -> History:
    """Mine the first-parent history of the commit `until`, knowing nothing later."""
    walk = walk_changes(repository, until, after=None, mailmap_at=until)
    if options.fix_list:
        options.fix_list.check(walk.changes)
    finder = FixFinder(options.reports, options.fix_list, known_until=walk.changes[-1].time)
    summary = Summary()
    reader = StepReader(repository, summary, read_rules(repository, until, options.scope))
    replay = Replay(reader, finder.judge)
    paths: list[str] = []
    blobs: list[str | None] = []
    written = []
    features = []
    for step in tqdm(replay.steps(walk), "Reading changes", len(walk.changes), disable=None):
        paths += [edit.patch.path for edit in step.edits]
        blobs += [edit.patch.blob for edit in step.edits]
        written += [array("i", [line + 1 for line, _ in edit.written]) for edit in step.edits]
        features.append(feature_rows(summary, step))
    if not paths:
        raise FaultcastError(
            f"{repository.origin.path} has no production Java files up to {until[:10]}. If they "
            "are taken for tests or generated code, set `include` in .github/faultcast.yml."
        )
    if advice := finder.advice():
        log.warning(advice)
    table = np.concatenate(features)
    return History(
        walk.changes, replay.verdicts, summary, replay.links, paths, blobs, written, table
    )
