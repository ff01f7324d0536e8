"""`faultcast score --each`: scores every change of a range on its own, on all cores."""

import gc
import math
import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from faultcast.bot.commands.pipeline import Revisions, examine, report_on
from faultcast.bot.commands.score import Scoring, find_base
from faultcast.bot.report.schema import Report
from faultcast.bot.workspace.model_choice import model_folder
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.patches import stream_paths
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import open_repository
from faultcast.mining.support.fan_out import fan_out
from faultcast.mining.support.progress import progress
from faultcast.models.scoring.walking import visit
from faultcast.models.storage.loading import load_model

# A batch starts by setting the levels, which costs as much as about ten changes.
MIN_BATCH, MAX_BATCH = 25, 150
_SECONDS_PER_CHANGE = 0.05


def score_each(
    repo: Path, base: str | None, head: str | None, model: Path | None, use_cache: bool = False
) -> Iterator[tuple[Change, Report]]:
    """Every change that has something to score, oldest first."""
    with open_repository(repo) as repository:
        folder = model_folder(repository, model, use_cache).absolute()
        scoring = Scoring(repository, load_model(folder))
        tip = repository.resolve(head or "HEAD")
        walked = walk_changes(repository, tip, find_base(repository, base, tip), mailmap_at=tip)
        changes = [change for change in walked if change.parent]
        if len(changes) < 2 * MIN_BATCH:
            yield from _reports(scoring, changes)
            return
        # The workers find the history before the range in the cache.
        scoring.cursor_at(changes[0].parent or tip)
        scoring.save()
    tasks = [partial(_score_batch, repo.absolute(), folder, batch) for batch in _batches(changes)]
    with fan_out(tasks, _SECONDS_PER_CHANGE * len(walked)) as results:
        for reports in progress(results, "Scoring batches of changes", len(tasks)):
            yield from reports


def _batches(changes: Sequence[Change]) -> Iterator[Sequence[Change]]:
    """A batch ends on the main line, so that a branch stays with the merge that joins it.

    The first batches are small, so that the first reports come soon.
    """
    cores = os.cpu_count() or 1
    rounds = math.ceil(len(changes) / (MAX_BATCH * cores))
    size, start = max(MIN_BATCH, len(changes) / (rounds * cores)), 0
    for end, change in enumerate(changes, 1):
        is_full = end - start >= min(size, MIN_BATCH + start / cores)
        if end == len(changes) or (is_full and not change.depth):
            yield changes[start:end]
            start = end


def _score_batch(repo: Path, model: Path, changes: Sequence[Change]) -> list[tuple[Change, Report]]:
    gc.collect()  # what the worker's last batch left
    with open_repository(repo) as repository:
        return list(_reports(Scoring(repository, load_model(model)), changes))


def _reports(scoring: Scoring, changes: Sequence[Change]) -> Iterator[tuple[Change, Report]]:
    repository = scoring.repository
    listings = stream_paths(repository, [(each.commit, each.parent) for each in changes])
    visits = visit(repository, changes, scoring.cursor_for)
    for paths, (change, cursor, traced) in zip(listings, visits, strict=True):
        if traced.edits or traced.skipped:
            assert change.parent
            parent, commit = change.parent, change.commit
            revisions = Revisions(parent, parent, parent, commit, commit)
            report = report_on(examine(cursor, traced, paths, revisions, scoring.settings))
            if report.files or any(file.is_notable for file in report.unassessed):
                yield change, report
        # Syntax trees are large and lie in cycles, but count as few objects.
        gc.collect(generation=1)
    scoring.save()
